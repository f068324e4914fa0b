package generate

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/client/abi"
)

var update = flag.Bool("update", false, "rewrite the generated files")

func TestGeneratedFilesAreCurrent(t *testing.T) {
	for name, want := range Files() {
		path := filepath.Join("../../..", name)
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		got, err := os.ReadFile(path)
		if err != nil || strings.ReplaceAll(string(got), "\r\n", "\n") != want {
			t.Errorf("%s is stale: run %s", name, command)
		}
	}
}

func TestEveryNameIsUniqueAndExplained(t *testing.T) {
	types := map[string]bool{}
	for _, named := range allTypes() {
		if types[named.Name] || named.Doc == "" {
			t.Errorf("the type %s is declared twice, or has no meaning", named.Name)
		}
		types[named.Name] = true
		fields := map[string]bool{}
		for _, f := range flatFields(named) {
			if fields[f.Name] || f.Doc == "" {
				t.Errorf("%s.%s is declared twice, or has no meaning", named.Name, f.Name)
			}
			fields[f.Name] = true
		}
	}
}

func TestNoEventHasAFieldCalledType(t *testing.T) {
	for _, e := range abi.Events() {
		for _, f := range flatFields(e.Type) {
			if f.Name == "type" {
				t.Errorf("a field of %s would hide the event's own type", e.Name)
			}
		}
	}
}
