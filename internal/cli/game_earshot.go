package cli

import (
	"fmt"
	"reflect"

	"github.com/hindsight/hindsight/server/room"
)

// earshotReport is in metres, with 0 for a sound that nobody hears.
type earshotReport struct {
	Shots      float64            `json:"shots"`
	Footsteps  float64            `json:"footsteps"`
	Blasts     float64            `json:"blasts"`
	QuietSpeed float64            `json:"quiet_speed"`
	Weapons    map[string]float64 `json:"weapons,omitempty"`
}

// reportEarshot returns nothing for a game that keeps every default.
func reportEarshot(cfg *room.Config) (*earshotReport, []row) {
	if reflect.ValueOf(cfg.Earshot).IsZero() {
		return nil, nil
	}
	e := cfg.Earshot.WithDefaults()
	r := &earshotReport{
		Shots:      max(e.Shots, 0),
		Footsteps:  max(e.Footsteps, 0),
		Blasts:     max(e.Blasts, 0),
		QuietSpeed: max(e.QuietSpeed, 0),
		Weapons:    map[string]float64{},
	}
	text := fmt.Sprintf("shots %v m, blasts %v m, footsteps %v m above %v m/s", r.Shots, r.Blasts, r.Footsteps, r.QuietSpeed)
	for _, weapon := range cfg.Game.Weapons {
		if earshot, own := e.Weapons[weapon.Name]; own {
			r.Weapons[weapon.Name] = max(earshot, 0)
			text += fmt.Sprintf(", %q %v m", weapon.Name, max(earshot, 0))
		}
	}
	return r, []row{line("earshot", "%s", text)}
}
