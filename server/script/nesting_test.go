package script

import (
	"encoding/json"
	"strings"
	"testing"
)

func FuzzNesting(f *testing.F) {
	f.Add(`{"a": [1, "]\"[", {"b": []}]}`)
	f.Add(`"\`)
	f.Fuzz(func(t *testing.T, text string) {
		got := nesting(text)
		if !json.Valid([]byte(text)) {
			return
		}
		want := 0
		depth := 0
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		for next, err := decoder.Token(); err == nil; next, err = decoder.Token() {
			switch next {
			case json.Delim('['), json.Delim('{'):
				depth++
				want = max(want, depth)
			case json.Delim(']'), json.Delim('}'):
				depth--
			}
		}
		if got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	})
}
