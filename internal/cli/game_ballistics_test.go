package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestGameCheckSaysWhatEachWeaponDoes(t *testing.T) {
	const wall = "o Floor\nv -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\no Plywood\nv 3 0 0\nv 3 2 0\nv 3 2 2\nf 5 6 7\n"
	const text = `name = "g"
level.file = "wall.obj"
surface = [{ name = "plywood", match = "plywood", penetration = 0.5 }]
weapon = [
  { name = "a", interval = "1s", damage = 1, penetration = 3, body_penetration = 1 },
  { name = "b", interval = "1s", damage = 1, melee = true },
  { name = "c", beam = true, heal = 4 },
  { name = "d", interval = "1s", projectile = { speed = 9, fuse = "2s", bounce = true }, splash = { radius = 3, damage = 9 } },
  { name = "e", interval = "1s", damage = 1, penetration = 0 },
]
`
	dir := t.TempDir()
	for name, content := range map[string]string{"wall.obj": wall, "g.toml": text} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	_, out, problems := hindsight(t.Context(), "game", "check", filepath.Join(dir, "g.toml"))
	const want = `weapon "a": goes through up to 1.5 m of "plywood", 1 m of bodies ` +
		`weapon "b": swings through 60° within 2 m; needs no ammo ` +
		`weapon "c": is a beam that acts every 100ms; needs no ammo; heals by 4 ` +
		`weapon "d": bounces, passes through bodies, and goes off after 2s`
	if words := strings.Join(strings.Fields(out), " "); !strings.Contains(words, want) || strings.Contains(words, `"e":`) {
		t.Errorf("got %s%s", out, problems)
	}
}
