package testrig

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

// Server is a `baton serve`, as it announces itself with --json.
type Server struct {
	Port  int
	Token string
}

// Call calls a method of the pages' API that takes one argument.
func (s Server) Call(ctx context.Context, method string, argument, result any) error {
	body, err := json.Marshal([]any{argument})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, fmt.Sprintf("http://127.0.0.1:%d/api/%s", s.Port, method), bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+s.Token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		refusal, _ := io.ReadAll(response.Body)
		return fmt.Errorf("%s: %s", method, refusal)
	}
	return json.NewDecoder(response.Body).Decode(result)
}
