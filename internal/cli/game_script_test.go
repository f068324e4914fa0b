package cli

import (
	"os"
	"strings"
	"testing"
)

func TestGameCheckTriesTheScript(t *testing.T) {
	t.Chdir(t.TempDir())
	check := func(hook string) (status int, printed string) {
		for name, text := range map[string]string{
			"g.toml":   `name = "g"` + "\nrules.script = 'rules.ts'\nweapon = [{ name = 'gun', interval = '1s', damage = 1 }]",
			"rules.ts": "import { Deathmatch } from 'hindsight';\nexport default class extends Deathmatch {\n" + hook + "\n}",
		} {
			if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		status, out, log := hindsight(t.Context(), "game", "check", "g.toml")
		return status, out + log
	}
	if status, printed := check("kill(room, kill) { room.heal(kill.killer, 5); }"); status != 0 || !strings.Contains(printed, `"rules.ts"`) {
		t.Errorf("a good script gives %d and %s", status, printed)
	}
	for _, hook := range []string{"kill(room, kill) { room.heal(kill.shooter, 5); }", "kill( { }"} {
		if status, printed := check(hook); status != 1 || !strings.Contains(printed, "rules.ts:") {
			t.Errorf("%s gives %d and %s", hook, status, printed)
		}
	}
}
