package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// courtOBJ returns a walled court of 30 x 20 m with a crate in its middle, and a
// marker at each of some heights. The file has some units to the metre, and Y or Z up.
func courtOBJ(units float64, up string, markers ...float64) string {
	var obj strings.Builder
	box := func(name string, x0, y0, z0, x1, y1, z1 float64) {
		fmt.Fprintln(&obj, "o", name)
		for i := range 8 {
			x := []float64{x0, x1}[i&1]
			y := []float64{y0, y1}[i>>1&1]
			z := []float64{z0, z1}[i>>2]
			if up == "y" {
				y, z = z, -y
			}
			fmt.Fprintln(&obj, "v", x*units, y*units, z*units)
		}
		obj.WriteString("f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n")
	}
	box("floor", -15, -10, -1, 15, 10, 0)
	box("wall", -16, -10, 0, -15, 10, 3)
	box("wall", 15, -10, 0, 16, 10, 3)
	box("wall", -15, -11, 0, 15, -10, 3)
	box("wall", -15, 10, 0, 15, 11, 3)
	box("crate", -1, -1, 0, 1, 1, 2)
	for i, z := range markers {
		x := float64(20*i - 10)
		box(fmt.Sprint("spawn", i), x, 3, z, x+1, 4, z+1)
	}
	return obj.String()
}

// gameOn writes a game file beside a level, with more keys for its level table.
func gameOn(t *testing.T, level, keys string) string {
	t.Helper()
	path := filepath.Join(filepath.Dir(level), "g.toml")
	text := "name = 'g'\n[[weapon]]\nname = 'gun'\ninterval = '1s'\ndamage = 1\n[level]\nfile = 'yard.obj'\n" + keys
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// checked runs a check command, and holds its warnings on stderr to those in its JSON.
func checked(t *testing.T, args ...string) (report levelReport) {
	t.Helper()
	status, out, errs := hindsight(t.Context(), append(args, "--json")...)
	if err := json.Unmarshal([]byte(out), &report); err != nil || status != 0 || report.Warnings == nil {
		t.Fatalf("%v: status %d, %v, %s%s", args, status, err, out, errs)
	}
	want := ""
	for _, warning := range report.Warnings {
		want += "warning: " + warning + "\n"
	}
	if errs != want {
		t.Errorf("%v: stderr is %q, want %q", args, errs, want)
	}
	return report
}

// serveWarnings starts a server, stops it at once, and returns the warnings in its log.
func serveWarnings(t *testing.T, args ...string) (warnings []string) {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	stop()
	var log strings.Builder
	run(ctx, append([]string{"serve", "--addr", "127.0.0.1:0", "--log-format", "json", "--log-level", "warn"}, args...), console{out: io.Discard, err: &log})
	for line := range strings.Lines(log.String()) {
		warnings = append(warnings, fmt.Sprint(object(t, line)["message"]))
	}
	return warnings
}

func TestEveryCommandGivesTheSameWarnings(t *testing.T) {
	for _, c := range []struct {
		obj  string
		want []string
	}{
		{courtOBJ(1, "y"), nil},
		{courtOBJ(1, "y", 0, 0), nil},
		{courtOBJ(1, "z"), []string{"looks Z-up"}},
		{courtOBJ(100, "z", 0, 0), []string{"looks Z-up", "in centimetres"}},
		{courtOBJ(1, "y", -0.5, 0, 0), []string{
			"the spawn at [3.50 9.50 -0.50] is inside geometry, sunk 0.50 m into the floor",
			"the spawn at [3.50 -30.50 0.00] is over nothing to stand on",
		}},
	} {
		level := writeLevel(t, c.obj)
		game := gameOn(t, level, "")
		got := checked(t, "level", "check", level).Warnings
		if !slices.EqualFunc(got, c.want, strings.Contains) {
			t.Errorf("got %q, want %q", got, c.want)
		}
		for command, warnings := range map[string][]string{
			"game check":         checked(t, "game", "check", game).Warnings,
			"serve --game":       serveWarnings(t, "--game", game),
			"serve --level":      serveWarnings(t, "--level", level),
			"serve --more-games": serveWarnings(t, "--more-games", game),
		} {
			if !slices.Equal(warnings, got) {
				t.Errorf("%s: got %q, and from level check %q", command, warnings, got)
			}
		}
	}
}

func TestFollowingAWarningGivesTheLevelThatWasMeant(t *testing.T) {
	cure := regexp.MustCompile(`give (--\w+) (\S+), or (\w+ = \S+) `)
	for _, markers := range [][]float64{nil, {0, 0}} {
		meant := checked(t, "level", "check", writeLevel(t, courtOBJ(1, "y", markers...)))
		for _, file := range []struct {
			units float64
			up    string
		}{{1, "z"}, {100, "y"}, {1000, "z"}, {1 / 0.0254, "y"}, {0.01, "y"}, {0.01, "z"}} {
			level := writeLevel(t, courtOBJ(file.units, file.up, markers...))
			_, _, errs := hindsight(t.Context(), "level", "check", level)
			var flags []string
			var keys string
			for _, match := range cure.FindAllStringSubmatch(errs, -1) {
				flags = append(flags, match[1], match[2])
				keys += match[3] + "\n"
			}
			got := checked(t, append([]string{"level", "check", level}, flags...)...)
			if len(got.Warnings) > 0 || got.Min != meant.Min || got.Max != meant.Max || !slices.Equal(got.SpawnPoints, meant.SpawnPoints) {
				t.Errorf("%+v with %q: got %+v", file, flags, got)
			}
			left := slices.Concat(checked(t, "game", "check", gameOn(t, level, keys)).Warnings, serveWarnings(t, append(flags, "--level", level)...))
			if len(left) > 0 {
				t.Errorf("%+v with %q: got %q", file, keys, left)
			}
		}
	}
}

func TestAWrongScaleOrAxisOnASoundFileIsUndone(t *testing.T) {
	got := checked(t, "level", "check", writeLevel(t, courtOBJ(1, "y", 0, 0)), "--scale", "0.01", "--up", "Z").Warnings
	if !slices.EqualFunc(got, []string{"give --up y,", "give --scale 1,"}, strings.Contains) {
		t.Errorf("got %q", got)
	}
}
