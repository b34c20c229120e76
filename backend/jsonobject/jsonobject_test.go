package jsonobject_test

import (
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"baton/backend/jsonobject"
)

func TestSet(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"KeepsOrderAndText":      {`{"z":1.50,"a":0,"b":"\u00e9"}`, `{"z":1.50,"a":true,"b":"\u00e9"}`},
		"AddsAtTheEnd":           {`{"z":1}`, `{"z":1,"a":true}`},
		"MatchesAnyCase":         {`{"A":0,"z":1}`, `{"a":true,"z":1}`},
		"PrefersTheExactName":    {`{"A":0,"a":0}`, `{"A":0,"a":true}`},
		"KeepsARepeatsLastValue": {`{"z":1,"a":0,"z":2}`, `{"z":2,"a":true}`},
	} {
		t.Run(name, func(t *testing.T) {
			var o jsonobject.Object
			require.NoError(t, json.Unmarshal([]byte(c.before), &o, jsontext.AllowDuplicateNames(true)))
			o.Set("a", jsontext.Value("true"))
			text, err := o.MarshalJSON()
			require.NoError(t, err)
			require.Equal(t, c.after, string(text))
		})
	}
}
