package game

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/message"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func contents(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// save writes a game file into a new folder, with yard.obj beside it.
func save(t *testing.T, text string) string {
	t.Helper()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "yard.obj"), contents(t, "testdata/yard.obj"))
	return write(t, filepath.Join(dir, "g.toml"), text)
}

func mustLoad(t *testing.T, opts Options) room.Config {
	t.Helper()
	cfg, err := Load(opts)
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

func loadText(t *testing.T, text string) room.Config {
	t.Helper()
	return mustLoad(t, Options{Game: save(t, text)})
}

func refuses(t *testing.T, opts Options, want string) {
	t.Helper()
	if _, err := Load(opts); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestBuiltInGamesLoad(t *testing.T) {
	for _, name := range []string{"deathmatch", "teams", "coop", "ctf", "air", "aavs", "heli"} {
		if cfg := mustLoad(t, Options{Game: name}); cfg.Game.Name != name || len(cfg.Spawns) == 0 || cfg.Rules == nil {
			t.Errorf("%s: got %+v", name, cfg.Game)
		} else if _, err := room.New(cfg); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		refuses(t, Options{Game: "chess"}, name)
	}
	same(t, mustLoad(t, Options{Game: "deathmatch"}), mustLoad(t, Options{}))
}

func TestHowAFileIsSavedChangesNothing(t *testing.T) {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf(text))
			return encoded
		}
	}
	clean := strings.Replace(contents(t, every), "every key", "Überfall 🎯", 1)
	want := loadText(t, clean)
	for name, change := range map[string]func(string) string{
		"byte-order mark": func(text string) string { return "\ufeff" + text },
		"CRLF":            crlf,
		"UTF-16 LE":       utf16(unicode.LittleEndian),
		"UTF-16 BE":       utf16(unicode.BigEndian),
		"no last newline": strings.TrimSpace,
		"indented":        func(text string) string { return strings.ReplaceAll(text, "\n", "  \n\t") },
	} {
		t.Run(name, func(t *testing.T) {
			same(t, want, loadText(t, change(clean)))
			refuses(t, Options{Game: save(t, change(least+"\nrange = 0\n"))}, "g.toml:7: weapon.range: ")
		})
	}
}

func TestHowAValueIsTypedChangesNothing(t *testing.T) {
	for _, ways := range [][]string{
		{"range = 5.0\nmagazine = 5", "range = 5\nmagazine = 5.0", "range = 5e0\nmagazine = +5"},
		{"muzzle = [1.0, 0.0, 2.0]", "muzzle = [1, 0.0, 2]", "muzzle = [\n1, # ahead\n0,\n2,\n]"},
		{`reload = "1.5s"`, `reload = '1500ms'`, `reload = "1.5 s"`, "reload = '1.5\u00a0s'", `reload = "1s 500ms"`},
		{`reload = "0s"`, `reload = "0"`, `reload = 0`},
		{"splash = { radius = 2, damage = 3 }", "[weapon.splash]\nradius = 2\ndamage = 3", "splash.radius = 2\nsplash.damage = 3"},
		{
			"[[body]]\nname = 'b'\nhitbox = [{ part = 'p', radius = 1, at = [0, 0, 1] }]",
			"[[body]]\nname = 'b'\n[[body.hitbox]]\npart = 'p'\nradius = 1\nat = [[0, 0, 1], [0, 0, 1]]",
		},
	} {
		for _, way := range ways[1:] {
			same(t, loadText(t, least+ways[0]), loadText(t, least+way))
		}
	}
}

func TestALevelIsFoundFromTheGameFile(t *testing.T) {
	dir := t.TempDir()
	absolute := write(t, filepath.Join(dir, "my maps", "yard.obj"), contents(t, "testdata/yard.obj"))
	t.Chdir(dir)
	for _, path := range []string{"../my maps/yard.obj", `..\my maps\yard.obj`, absolute} {
		cfg := mustLoad(t, Options{Game: write(t, "games/g.toml", least+"[level]\nfile = '"+path+"'")})
		if cfg.Level.Len() != 2 || len(cfg.Spawns) == 0 {
			t.Errorf("%s: %d triangles and %d spawns", path, cfg.Level.Len(), len(cfg.Spawns))
		}
	}
	refuses(t, Options{Game: write(t, "games/g.toml", least+"[level]\nfile = 'my maps/yard.obj'")}, `games/g.toml:7: level.file: level "games/my maps/yard.obj": `)
}

func TestOptionsReplaceTheLevelAndItsScale(t *testing.T) {
	scaled := mustLoad(t, Options{Game: every, Scale: 3})
	replaced := mustLoad(t, Options{Game: every, Level: "testdata/yard.obj"})
	same(t, vec(15, 15, 0), scaled.Level.Bounds().Max)
	same(t, vec(5, 5, 0), replaced.Level.Bounds().Max)
	if len(scaled.Game.Physics.Covers) != 1 || len(replaced.Game.Physics.Covers) != 0 {
		t.Error("cover should be left out only with another level")
	}
	refuses(t, Options{Game: every, Scale: 0.01}, "every.toml:9: level.file: level \"testdata/yard.obj\": nowhere to spawn")
	refuses(t, Options{Scale: 2}, "needs a level file")
}

func TestAnOptionReplacesTheJudge(t *testing.T) {
	for _, name := range []string{"deathmatch", "air"} {
		for judge := range message.ShadowJudge + 1 {
			same(t, judge, mustLoad(t, Options{Game: name, Judge: &judge}).Judge)
		}
	}
}

func TestLimits(t *testing.T) {
	full := least + "#" + strings.Repeat("-", maxFileBytes-len(least)-1)
	same(t, loadText(t, least), loadText(t, full))

	numbered := func(n int, format string) string {
		var b strings.Builder
		for i := range n {
			fmt.Fprintf(&b, format, i)
		}
		return b.String()
	}
	for _, c := range []struct{ text, want string }{
		{full + "-", "g.toml: a game file has at most 256 KiB"},
		{numbered(maxKeys+1, "k%d = 1\n"), "g.toml:10001: a game file has at most 10000 keys"},
		{"a = [[{" + numbered(maxKeys, "k%d = 1,") + "}]]", "g.toml:1: a game file has at most 10000 keys"},
		{"body = [" + strings.Repeat("{},", maxKeys) + "]", "g.toml:1: a game file has at most 10000 keys"},
		{strings.Repeat("a.", 100_000) + "a = 1", "nested too deeply"},
		{least + numbered(256, "[[body]]\nname = 'b%d'\n"), "g.toml:6: body: there are 256, and the most is 255"},
		{least + numbered(255, "[[body]]\nname = 'b%d'\n"), "bytes to describe, and the most is 175000"},
		{least + numbered(8, strings.Replace(gun, "gun", "w%d", 1)), "g.toml:1: loadout: is missing: a player carries at most 8"},
	} {
		refuses(t, Options{Game: save(t, c.text)}, c.want)
	}
}

func TestAPathIsPrintedAsText(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a\x1b[2J")
	refuses(t, Options{Game: write(t, filepath.Join(dir, "g.toml"), "")}, `a\x1b[2J/g.toml:1: name: is missing`)
	refuses(t, Options{Game: dir}, `a\x1b[2J: is a directory`)
	refuses(t, Options{Game: "b\n"}, `"b\n" is neither a file nor a built-in game`)
}
