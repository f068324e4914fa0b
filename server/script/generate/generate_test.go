package generate

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the generated files")

// A new method of Room or Rules changes what is generated, or has a type that makes Files panic.
func TestTheGlueAndTheTypesAreThoseOfTheGoAPI(t *testing.T) {
	files, err := Files("../../..")
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		path := filepath.Join("..", name)
		if *update {
			if err := os.WriteFile(path, want, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, _ := os.ReadFile(path); !bytes.Equal(got, want) {
			t.Errorf("%s is stale. Add a new method of Room that is not for rules to ownersMethods. Then run: go test ./server/script/generate -update", name)
		}
	}
}
