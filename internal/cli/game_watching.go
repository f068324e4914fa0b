package cli

import "github.com/hindsight/hindsight/server/room"

// watchingReport is what `game check` says of killcams and spectators, in the binary dialect.
type watchingReport struct {
	Killcam        *int64 `json:"killcam_ms,omitempty"` // 0 for none
	Spectators     string `json:"spectators,omitempty"`
	SpectatorDelay int64  `json:"spectator_delay_ms,omitempty"`
}

// addWatching fills in the report, and returns the rows for it.
func (r *watchingReport) addWatching(cfg *room.Config) []row {
	if cfg.Legacy != nil {
		return nil
	}
	var rules room.Rules
	if cfg.Rules != nil {
		rules = cfg.Rules()
	}
	length := cfg.KillcamLength(rules)
	r.Killcam = new(length.Milliseconds())
	r.Spectators = cfg.Spectators.String()
	r.SpectatorDelay = cfg.SpectatorsLateBy().Milliseconds()

	killcam := line("killcam", "replays %v", length)
	if cfg.NoKillcam {
		killcam = line("killcam", "off")
	}
	switch {
	case cfg.Spectators == room.SpectatorsDelayed:
		return []row{killcam, line("spectators", "see the whole match, %v late", cfg.SpectatorsLateBy())}
	case cfg.Spectators == room.SpectatorsFollow && cfg.Culls():
		return []row{killcam, line("spectators", "see what the player whom they follow sees")}
	}
	return []row{killcam, line("spectators", "see the whole match, live")}
}
