package project

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
)

const (
	modulePath = "github.com/hindsight/hindsight"
	goVersion  = "1.26.8" // as in Hindsight's own go.mod
)

// Module says where a project in Go gets Hindsight from. With neither field, "go mod tidy" takes the latest version.
type Module struct {
	Version  string // to fetch
	Checkout string // the absolute path of a folder to use instead
}

// FindModule returns the Hindsight that a program was built from: the first checkout that one of
// the paths is in, or else the version that the build knew. info may be nil.
func FindModule(info *debug.BuildInfo, paths ...string) Module {
	for _, path := range paths {
		if checkout := checkoutAround(path); checkout != "" {
			return Module{Checkout: checkout}
		}
	}
	if info == nil {
		return Module{}
	}
	for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
		// No proxy has a build with uncommitted changes, which ends in +dirty.
		if m.Path == modulePath && m.Replace == nil && strings.HasPrefix(m.Version, "v") && !strings.Contains(m.Version, "+") {
			return Module{Version: m.Version}
		}
	}
	return Module{}
}

func checkoutAround(path string) string {
	folder, err := filepath.Abs(path)
	if err != nil {
		return ""
	}
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		text, _ := os.ReadFile(filepath.Join(folder, "go.mod")) // most folders have none
		if words := strings.Fields(string(text)); len(words) > 1 && words[0] == "module" && words[1] == modulePath {
			return folder
		}
	}
	return ""
}

func (m Module) goMod(folderName string) []byte {
	text := fmt.Sprintf("module example.com/%s\n\ngo %s\n\nignore node_modules\n\n", programName(folderName), goVersion)
	switch {
	case m.Checkout != "":
		text += fmt.Sprintf("require %s v0.0.0\n\nreplace %[1]s => %q\n", modulePath, filepath.ToSlash(m.Checkout))
	case m.Version != "":
		text += fmt.Sprintf("require %s %s\n", modulePath, m.Version)
	default:
		text += fmt.Sprintf("// \"go mod tidy\" adds %s. README.md says how to use a checkout of it.\n", modulePath)
	}
	return []byte(text)
}

var (
	notInProgramName = regexp.MustCompile(`[^a-z0-9]+`)
	// A module's path cannot end in a version or a device of Windows, nor its program be named as one of the project's folders.
	reservedName = regexp.MustCompile(`^(|v\d+|con|prn|aux|nul|com\d|lpt\d|vendor|client|playground|assets)$`)
)

// programName returns the last element of the module's path, which "go build" gives to the program.
func programName(folderName string) string {
	name := strings.Trim(notInProgramName.ReplaceAllString(strings.ToLower(folderName), "-"), "-")
	if reservedName.MatchString(name) {
		return "game"
	}
	return name
}
