package hindsight_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// quoted returns what a text has in backticks.
func quoted(text string) (spans []string) {
	for _, match := range regexp.MustCompile("`([^`\n]+)`").FindAllStringSubmatch(text, -1) {
		spans = append(spans, match[1])
	}
	return spans
}

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheMapHasEveryPackage(t *testing.T) {
	named := quoted(readText(t, "docs/architecture.md"))
	for path := range imports(t, "./...") {
		if folder, own := strings.CutPrefix(path, "./"); own && !slices.Contains(named, folder) {
			t.Errorf("docs/architecture.md leaves out %s", folder)
		}
	}
}

func TestTheMapNamesOnlyWhatExists(t *testing.T) {
	ownPath := regexp.MustCompile(`^(` + strings.Join(slices.Concat(floors...), "|") + `)/`)
	step := regexp.MustCompile("(?m)^\\|[ \\d]*\\| `(\\S+\\.go)` \\| `(\\w+)` \\|")

	page := readText(t, "docs/architecture.md")
	for _, span := range quoted(page + readText(t, "CONTRIBUTING.md")) {
		if _, err := os.Stat(span); ownPath.MatchString(span) && err != nil {
			t.Error(err)
		}
	}
	steps := step.FindAllStringSubmatch(page, -1)
	if len(steps) == 0 {
		t.Fatal("found no steps of a fire request")
	}
	for _, row := range steps {
		file, function := row[1], row[2]
		if !regexp.MustCompile(`(?m)^func (\(.*?\) )?` + function + `\(`).MatchString(readText(t, file)) {
			t.Errorf("%s has no function %s", file, function)
		}
	}
}
