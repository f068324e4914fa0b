package project

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"
)

// However [rules] is written, it gains the key, and nothing else changes.
func FuzzAddRule(f *testing.F) {
	for _, text := range []string{
		"", "a = 1", "[rules]", "[rules] # [x]\nmode = 'ctf'\n[net]", "[ \"rules\" ]\r\na = 1\r\n", "rules = {}", "rules = { a = 1 }",
		"rules = {\n a = 1,\n}", "  rules.a = 1\n'rules'.b = 2\n[net]", "[[rules.team]]\na = 1", "[[rules.team]]\n[rules]\n[net]",
		"a = '''\n[rules]\n'''", "[net]\nrules.a = 1", "[net]\nrules = {}", "\"rules.a\" = 1", "[\"\"]\nrules.a = 1",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want := map[string]any{}
		if len(text) > 1000 || toml.Unmarshal([]byte(unixLines(text)), &want) != nil {
			return
		}
		if want["rules"] == nil {
			want["rules"] = map[string]any{}
		}
		rules, isTable := want["rules"].(map[string]any)
		if !isTable || rules["script"] != nil {
			return
		}
		rules["script"] = "rules.ts"

		d := parseDocument(text)
		d.addRule("script", "rules.ts")
		edited := d.edited()
		var got map[string]any
		if err := toml.Unmarshal(edited, &got); err != nil {
			t.Fatalf("%v:\n%s", err, edited)
		}
		wantText, _ := toml.Marshal(want) // as text, NaN equals itself
		gotText, _ := toml.Marshal(got)
		if diff := cmp.Diff(string(wantText), string(gotText)); diff != "" {
			t.Error(diff)
		}
	})
}
