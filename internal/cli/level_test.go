package cli

import (
	"bufio"
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// yardOBJ is a floor 10 m across, facing up.
const yardOBJ = "v -5 0 5\nv 5 0 5\nv 5 0 -5\nv -5 0 -5\nf 1 2 3 4\n"

func writeLevel(t *testing.T, obj string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "yard.obj")
	if err := os.WriteFile(path, []byte(obj), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func runLevel(t *testing.T, stdin string, args ...string) (status int, stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	status = run(t.Context(), append([]string{"level"}, args...), console{in: strings.NewReader(stdin), out: &out, err: &errs})
	return status, out.String(), errs.String()
}

func TestLevelCheck(t *testing.T) {
	path := writeLevel(t, yardOBJ)
	status, out, errs := runLevel(t, "", "check", path, "--scale", "2", "--json")
	var report levelReport
	if err := json.Unmarshal([]byte(out), &report); err != nil || status != 0 || errs != "" {
		t.Fatalf("status %d, %v, %s", status, err, errs)
	}
	if report.Triangles != 2 || report.Spawns != 64 || len(report.SpawnPoints) != 64 || report.SpawnSource != "found" ||
		report.Max != [3]float64{10, 10, 0} || report.KillZ != -10 {
		t.Errorf("got %s", out)
	}
	if _, table, _ := runLevel(t, "", "check", path, "--scale", "2"); !strings.Contains(table, "hash        "+report.Hash+"\n") {
		t.Errorf("got %s", table)
	}
}

func TestLevelErrorsAreOneLine(t *testing.T) {
	path := writeLevel(t, yardOBJ)
	for _, c := range []struct {
		want, stdin string
		args        []string
	}{
		{"nowhere to spawn", "", []string{"check", writeLevel(t, "v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3\n")}},
		{"nowhere to spawn", "", []string{"check", path, "--scale", "0.01"}},
		{"scale", "", []string{"check", path, "--scale", "0"}},
		{"scale", "", []string{"check", path, "--scale", "big"}},
		{"absent.glb", "", []string{"cast", "absent.glb"}},
		{"line 3: a ray is 6 numbers", "0 0 1 0 0 -1\n\n1 2 3\n", []string{"cast", path}},
		{`line 1: "NaN" is not`, "0 0 NaN 0 0 -1\n", []string{"cast", path}},
		{"line 1: the direction is zero", "0 0 1 0 0 0\n", []string{"cast", path}},
	} {
		status, _, errs := runLevel(t, c.stdin, c.args...)
		if status == 0 || !strings.Contains(errs, c.want) || strings.Count(errs, "\n") != 1 {
			t.Errorf("%v: status %d, %q, want %q", c.args, status, errs, c.want)
		}
	}
}

func TestLevelCastAnswersEachLineAsItComes(t *testing.T) {
	in, ask := io.Pipe()
	answers, out := io.Pipe()
	args := []string{"level", "cast", writeLevel(t, yardOBJ)}
	done := make(chan int)
	go func() { done <- run(t.Context(), args, console{in: in, out: out, err: out}) }()
	lines := bufio.NewScanner(answers)
	for ray, want := range map[string]string{
		"1 1 2.5 0 0 -7 ignored\r\n": "2.500000",
		"\n0 0 4 3e-200 0 -4e-200\n": "5.000000",
		"1 1 2.5 0 0 1\n":            "miss",
	} {
		if _, err := io.WriteString(ask, ray); err != nil || !lines.Scan() || lines.Text() != want {
			t.Errorf("%q: got %q, %v, want %q", ray, lines.Text(), err, want)
		}
	}
	if err := ask.Close(); err != nil || <-done != 0 {
		t.Error("the command failed at the end of its input")
	}
}

// The reference distances come from three.js.
func TestLevelCastAgreesWithReferenceRays(t *testing.T) {
	const dir = "../../../shared/levels/"
	squares, err := filepath.Glob(dir + "gltf-conformance/Mesh_PrimitiveMode_??.gltf")
	if err != nil || len(squares) == 0 {
		t.Skip("the reference levels are absent")
	}
	rays := map[string]string{
		"zdm2.glb":                              "zdm2.rays",
		"gltf-conformance/OrientationTest.gltf": "gltf-conformance/OrientationTest.rays",
	}
	for _, square := range squares[1:] { // the first has only points
		rays["gltf-conformance/"+filepath.Base(square)] = "gltf-conformance/Mesh_PrimitiveMode.rays"
	}
	for file, name := range rays {
		data, err := os.ReadFile(dir + name)
		if err != nil {
			t.Fatal(err)
		}
		_, out, errs := runLevel(t, string(data), "cast", dir+file)
		lines := strings.Split(strings.TrimSpace(string(data)), "\n")
		answers := strings.Fields(out)
		if len(answers) != len(lines) {
			t.Fatalf("%s: %d answers to %d rays: %s", file, len(answers), len(lines), errs)
		}
		for i, line := range lines {
			want := strings.Fields(line)[6]
			a, _ := strconv.ParseFloat(answers[i], 64)
			b, _ := strconv.ParseFloat(want, 64)
			if (answers[i] == "miss") != (want == "miss") || math.Abs(a-b) > 0.002 {
				t.Errorf("%s: ray %d: got %s, want %s", file, i+1, answers[i], want)
			}
		}
	}
}
