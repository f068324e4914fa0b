package web

import (
	"encoding/json"
	"testing"
)

func FuzzParsePlayRequest(f *testing.F) {
	for _, seed := range []string{"", "{}", `{"game":"ctf","party":3}`, `{"players":["a"],"params":{"points":5},"open":false}`, `{"party":0}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		request, err := parsePlayRequest(body)
		if err != nil {
			return
		}
		written, err := json.Marshal(request)
		if err != nil {
			t.Fatal(err)
		}
		again, err := parsePlayRequest(written)
		if err != nil || request.Party < 0 || again.Party != request.Party || again.Game != request.Game {
			t.Errorf("%q reads as %+v, and then as %+v, %v", body, request, again, err)
		}
	})
}
