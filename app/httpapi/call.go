package httpapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"

	"baton/app/api"
	"baton/app/httpapi/rest"
)

const maxBody = 32 << 20

// calls adapts every exported method of the API, the way Wails does in the window.
func calls(methods *api.API) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		name := r.PathValue("method")
		method := reflect.ValueOf(methods).MethodByName(name)
		if !method.IsValid() {
			refuse(w, http.StatusNotFound, fmt.Sprintf("The API has no method %q.", name))
			return
		}
		args, err := arguments(method.Type(), http.MaxBytesReader(w, r.Body, maxBody))
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			refuse(w, http.StatusRequestEntityTooLarge, fmt.Sprintf("A call can carry at most %d MiB. Give longer text as a file.", maxBody>>20))
			return
		}
		if err != nil {
			refuse(w, http.StatusBadRequest, fmt.Sprintf("Cannot call %s: %v.", name, err))
			return
		}

		results := method.Call(args)
		switch failure, _ := reflect.TypeAssert[*api.Error](results[len(results)-1]); {
		case failure != nil && failure.Refused:
			rest.Respond(w, http.StatusBadRequest, failure)
		case failure != nil:
			rest.Respond(w, http.StatusInternalServerError, failure)
		case len(results) == 1:
			rest.Respond(w, http.StatusOK, nil)
		default:
			rest.Respond(w, http.StatusOK, results[0].Interface())
		}
	}
}

func arguments(method reflect.Type, body io.Reader) ([]reflect.Value, error) {
	var given []json.RawMessage
	if err := json.NewDecoder(body).Decode(&given); err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("the body must be a JSON array of its arguments (%w)", err)
	}
	if len(given) != method.NumIn() {
		return nil, fmt.Errorf("the number of arguments must be %d, not %d", method.NumIn(), len(given))
	}
	args := make([]reflect.Value, len(given))
	for i, text := range given {
		args[i] = reflect.New(method.In(i)).Elem()
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.DisallowUnknownFields() // a misspelt "rehearse" must not start a real run
		if err := decoder.Decode(args[i].Addr().Interface()); err != nil {
			return nil, fmt.Errorf("argument %d is wrong (%w)", i+1, err)
		}
	}
	return args, nil
}
