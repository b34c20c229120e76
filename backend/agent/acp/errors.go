package acp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"baton/backend/agent"
)

const codeAuthRequired = -32000

// ACP has no code for a provider's failure, so these go by its status or its words.
var (
	soundsBusy = regexp.MustCompile(`(?i)` + httpStatus(`402|429|529`) +
		`|rate.?limit|too many requests|quota|usage.?limit|insufficient.balance|credit balance|resource.exhausted|overloaded`)
	soundsUnauthorized = regexp.MustCompile(`(?i)` + httpStatus(`401|403`) + `|api.?key|unauthori[sz]ed|authenticat|not logged in`)
)

func httpStatus(codes string) string {
	return `(^|(error|status|code|http)\W{1,3})(` + codes + `)\b`
}

// said is an error in the agent's own words, which are often only in its data.
func said(err error) string {
	refusal, ok := errors.AsType[*sdk.RequestError](err)
	if !ok {
		return err.Error()
	}
	var text string
	var data struct{ Details, Message, Error string }
	_, _ = json.Unmarshal(refusal.Data, &text), json.Unmarshal(refusal.Data, &data)
	detail := cmp.Or(text, data.Details, data.Message, data.Error)
	switch message := strings.TrimPrefix(refusal.Message, "Internal error: "); {
	case strings.Contains(message, detail):
		return message
	case message == "Internal error":
		return detail
	default:
		return message + ": " + detail
	}
}

// explain turns the agent's refusal of a step into an error for a person. Any other error is kept.
func (p *peer) explain(step string, err error) error {
	refusal, ok := errors.AsType[*sdk.RequestError](err)
	if !ok {
		return err
	}
	switch words := said(err); {
	case refusal.Code == http.StatusTooManyRequests || soundsBusy.MatchString(words):
		return &agent.BusyError{Message: words}
	case refusal.Code == codeAuthRequired || soundsUnauthorized.MatchString(words):
		return &agent.SetupError{Message: fmt.Sprintf(
			"%s has no working login or API key (%s). Log in with the agent in a terminal, or set its key and start Baton again.%s", p.name(), words, p.logins())}
	default:
		return fmt.Errorf("%s could not %s: %s", p.name(), step, words)
	}
}

// logins lists the ways to log in that the agent knows.
func (p *peer) logins() string {
	var list strings.Builder
	for _, method := range p.hello.AuthMethods {
		var way struct{ Name, Description string }
		data, _ := json.Marshal(method)
		_ = json.Unmarshal(data, &way)
		list.WriteString(strings.TrimSuffix("\n- "+way.Name+": "+way.Description, ": "))
	}
	return list.String()
}

// stopped says why a prompt that ended for that reason has no reply to use.
func stopped(reason sdk.StopReason) error {
	switch reason {
	case sdk.StopReasonEndTurn:
		return nil
	case sdk.StopReasonRefusal:
		return errors.New("the model refused the task. Reword it, or choose another model")
	case sdk.StopReasonMaxTokens:
		return errors.New("the model ran out of tokens before it had finished. Ask for less at once, or choose another model")
	case sdk.StopReasonMaxTurnRequests:
		return errors.New("the agent reached its own limit on model calls before it had finished. Try again, or raise that limit in the agent's settings")
	default:
		return fmt.Errorf("the agent stopped before it had finished, giving the reason %q. Try again", reason)
	}
}
