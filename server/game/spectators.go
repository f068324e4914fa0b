package game

import (
	"github.com/hindsight/hindsight/server/room"
)

// readSpectators reads the keys of [net] for those who watch.
func (f *file) readSpectators(t *table) {
	cfg := &f.cfg
	f.onlyBinary(t, "spectators", "spectator_delay", "killcam")
	choice(t, "spectators", &cfg.Spectators, "follow", "delayed", "live")
	t.duration("spectator_delay", &cfg.SpectatorDelay)
	if t.has("spectator_delay") && cfg.SpectatorDelay == 0 {
		t.fail("spectator_delay", `must be from 1s to 2m; for no delay, set spectators = "live"`)
	}
	t.requireEffect(cfg.Spectators == room.SpectatorsDelayed, `with spectators = "delayed"`, "spectator_delay")

	on := true
	switch t.values["killcam"] {
	case "on", "off":
		read(t, "killcam", &on, "", func(value any) (bool, bool) { return value == "on", true })
	case true, false:
		t.flag("killcam", &on)
	default:
		t.duration("killcam", &cfg.Killcam)
		on = !t.has("killcam") || cfg.Killcam != 0
	}
	cfg.NoKillcam = !on
}
