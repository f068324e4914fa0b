package hindsight_test

import (
	"bytes"
	"compress/gzip"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// These tests hold the rules of docs/architecture.md.

const module = "github.com/hindsight/hindsight/"

// goTool runs the go command with extra environment, and returns all that it printed.
func goTool(t *testing.T, env []string, args ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("it only runs the go command")
	}
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Env = append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

// imports returns the direct imports of the given packages and all beneath
// them, with the module's prefix taken off its own.
func imports(t *testing.T, patterns ...string) map[string][]string {
	t.Helper()
	listing := goTool(t, nil, append([]string{"list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`}, patterns...)...)
	graph := map[string][]string{}
	shorten := strings.NewReplacer(module, "./", strings.TrimSuffix(module, "/"), "./.")
	for line := range strings.Lines(shorten.Replace(listing)) {
		paths := strings.Fields(line)
		graph[paths[0]] = paths[1:]
	}
	return graph
}

// pure returns the packages that a room and a client core are made of.
func pure(t *testing.T) (own []string) {
	for path := range imports(t, "./server/room", "./server/modes", "./client/core", "./sim/nav") {
		if strings.HasPrefix(path, "./") {
			own = append(own, path)
		}
	}
	slices.Sort(own)
	return own
}

// floors are the top-level folders from the bottom up. Each imports only from lower floors.
var floors = [][]string{
	{"sim"}, {"history"}, {"weapons"}, {"transport"}, {"server", "client"}, {"housebot"},
	{"playtest", "bench", "docs"}, {"internal"}, {"."}, {"cmd"},
}

func TestFoldersImportOnlyDownward(t *testing.T) {
	folder := func(path string) string { return strings.Split(path, "/")[1] }
	floor := func(path string) int {
		i := slices.IndexFunc(floors, func(names []string) bool { return slices.Contains(names, folder(path)) })
		if i < 0 {
			t.Fatalf("%s is on no floor", path)
		}
		return i
	}
	checked := 0
	for path, uses := range imports(t, "./...") {
		if path == "./internal/project/template" { // a game's program, which is only copied
			continue
		}
		for _, used := range uses {
			if !strings.HasPrefix(used, "./") || folder(path) == folder(used) {
				continue
			}
			checked++
			if floor(used) >= floor(path) {
				t.Errorf("%s imports %s", path, used)
			}
		}
	}
	if checked == 0 {
		t.Error("found no imports to check")
	}
}

func TestRoomAndCoreHaveNoInputOutputOrChance(t *testing.T) {
	direct := regexp.MustCompile(`^(os|io/fs|log|log/slog|math/rand|math/rand/v2|crypto/rand|maps|context)$`)
	graph := imports(t, pure(t)...)
	for _, path := range pure(t) {
		for _, used := range graph[path] {
			if direct.MatchString(used) {
				t.Errorf("%s imports %s", path, used)
			}
		}
	}
	for root, banned := range map[string]string{
		"./server/room":           `^net\b|zerolog|toml|wazero`,
		"./server/internal/match": `wire$|/legacy$|/seats$`,
		"./client/abi":            `^net\b|zerolog|toml|wazero|json`,
	} {
		for path := range imports(t, root) {
			if regexp.MustCompile(banned).MatchString(path) {
				t.Errorf("%s pulls in %s", root, path)
			}
		}
	}
}

// The linter keeps the clock and the platform's own arithmetic out of the packages that its rule names.
func TestTheLinterChecksEveryPurePackage(t *testing.T) {
	config, err := os.ReadFile(".golangci.yml")
	if err != nil {
		t.Fatal(err)
	}
	rule := regexp.MustCompile(`\[forbidigo\]\s+path-except: (\S+)`).FindSubmatch(config)
	if rule == nil {
		t.Fatal("found no rule")
	}
	checked := regexp.MustCompile(string(rule[1]))
	for _, path := range pure(t) {
		if !checked.MatchString(strings.TrimPrefix(path, "./") + "/") {
			t.Errorf("forbidigo's path-except in .golangci.yml leaves out %s", path)
		}
	}
}

func TestSharedCodeFusesNoArithmeticOnArm64(t *testing.T) {
	fused := func(packages ...string) []string {
		assembly := goTool(t, []string{"GOARCH=arm64", "CGO_ENABLED=0"}, append([]string{"build", "-gcflags=-S"}, packages...)...)
		return regexp.MustCompile(`(?m)\S+\.go:\d+\)\s+FN?M(ADD|SUB)[SD]`).FindAllString(assembly, -1)
	}
	if len(fused("./testdata/fused")) == 0 {
		t.Fatal("the check misses a*b + c")
	}
	const figure = "./server/game/internal/figure" // so that every machine generates the same file
	for _, place := range fused(append(pure(t), figure)...) {
		t.Errorf("%s: wrap the product in float64()", place)
	}
}

func TestCoreIsSmallAsWebAssembly(t *testing.T) {
	const limit = 1_400_000 // bytes, gzipped

	path := filepath.Join(t.TempDir(), "core.wasm")
	goTool(t, nil, "run", "./client/wasm/buildcore", "-o", path, "./client/web/core") // as client/web/build.js does
	wasm, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	if _, err := zipper.Write(wasm); err != nil || zipper.Close() != nil {
		t.Fatal("gzip failed:", err)
	}
	t.Logf("the core is %d bytes gzipped", packed.Len())
	if packed.Len() > limit {
		t.Errorf("the limit is %d", limit)
	}
}

func TestTheDockerBuildGetsEveryFolderThatItNeeds(t *testing.T) {
	letIn, err := os.ReadFile("docs/deploy/Dockerfile.dockerignore")
	if err != nil {
		t.Fatal(err)
	}
	for path := range imports(t, "./cmd/hindsight") {
		parts := strings.Split(strings.Replace(path, "./.", "./*.go", 1), "/")
		if parts[0] == "." && !slices.Contains(strings.Fields(string(letIn)), "!"+parts[1]) {
			t.Errorf("it leaves out %s", path)
		}
	}
}
