package cli

import (
	"strings"
	"testing"
)

func TestGameCheckSaysWhatVictimsAndSpectatorsSee(t *testing.T) {
	for keys, want := range map[string]string{
		"":                       "killcam replays 3s spectators see what the player whom they follow sees",
		"sight = false":          "spectators see the whole match, live",
		"killcam = false":        "killcam off",
		"spectators = 'delayed'": "spectators see the whole match, 30s late",
	} {
		_, out, _ := hindsight(t.Context(), "game", "check", writeGame(t, duelTOML+"[net]\n"+keys))
		if !strings.Contains(strings.Join(strings.Fields(out), " "), want) {
			t.Errorf("%q gives %s", keys, out)
		}
	}
}
