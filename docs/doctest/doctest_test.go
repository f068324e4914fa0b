package doctest

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAPageGivesItsSpansAndBlocksInOrder(t *testing.T) {
	text := "Run `make\nrun`.\n\n1. Then:\n   ```console\n$ a \\\n--b\noutput `c`\n$ d\n   ```\n\nSee `e`."
	for _, newline := range []string{"\n", "\r\n"} {
		page, err := parse("p.md", strings.ReplaceAll(text, "\n", newline))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, snippet := range page.Snippets {
			for _, line := range snippet.ShellLines() {
				got = append(got, line.Place()+" "+line.Text)
			}
		}
		want := []string{"p.md:1 make run", "p.md:6 a  --b", "p.md:9 d", "p.md:12 e"}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestABlockNamesTheFileThatItQuotes(t *testing.T) {
	page, err := parse("docs/p.md", "```go file=examples/a.go\nx()\n```\n")
	want := []Snippet{{Path: "docs/p.md", Line: 2, Fenced: true, Language: "go", File: filepath.FromSlash("docs/examples/a.go"), Text: "x()\n"}}
	if diff := cmp.Diff(want, page.Snippets); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestABlockThatWouldGoUnseenIsRefused(t *testing.T) {
	for _, block := range []string{"~~~go\nx()\n~~~", "```go\nx()", "````go\nx()\n````", "> ```go\n> x()\n> ```", "    x()", "<pre>x()</pre>"} {
		if _, err := parse("p.md", "Prose.\n\n"+block+"\n"); err == nil || !strings.HasPrefix(err.Error(), "p.md:3:") {
			t.Errorf("%q: got %v", block, err)
		}
	}
}
