package project

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"testing"
)

func TestTheModuleIsTheOneThatTheProgramCameFrom(t *testing.T) {
	checkout, _ := filepath.Abs("../..")
	built := func(version string) *debug.BuildInfo {
		return &debug.BuildInfo{Main: debug.Module{Path: modulePath, Version: version}}
	}
	game := func(dependency debug.Module) *debug.BuildInfo {
		return &debug.BuildInfo{Main: debug.Module{Path: "example.com/game", Version: "v9.0.0"}, Deps: []*debug.Module{&dependency}}
	}
	const elsewhere = "/usr/bin/hindsight"
	for _, c := range []struct {
		info    *debug.BuildInfo
		program string
		want    string
	}{
		{built("v1.2.0"), elsewhere, "require " + modulePath + " v1.2.0\n"},
		{built("v1.2.0"), "../../bin/hindsight", "replace " + modulePath + ` => "` + filepath.ToSlash(checkout) + "\"\n"},
		{built("v1.2.0+dirty"), elsewhere, `// "go mod tidy" adds`},
		{built("(devel)"), elsewhere, `// "go mod tidy" adds`},
		{nil, elsewhere, `// "go mod tidy" adds`},
		{game(debug.Module{Path: modulePath, Version: "v1.3.0"}), elsewhere, " v1.3.0\n"},
		{game(debug.Module{Path: modulePath, Version: "v0.0.0", Replace: &debug.Module{}}), elsewhere, `// "go mod tidy" adds`},
	} {
		wantText(t, "go.mod", string(FindModule(c.info, c.program).goMod("p")), c.want)
	}
}

func TestAProjectAsksForOurVersionOfGo(t *testing.T) {
	text, err := os.ReadFile("../../go.mod")
	if err != nil {
		t.Fatal(err)
	}
	wantText(t, "Hindsight's go.mod", string(text), "\ngo "+goVersion)
}
