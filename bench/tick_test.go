package bench

import (
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// spawning is a game's own rules.
type spawning struct{ room.BaseRules }

func (spawning) Join(r *room.Room, player sim.BodyID) { r.Spawn(player) }

func TestTickMeasuresThePlayThatItPromises(t *testing.T) {
	for name, judge := range map[string]message.Judge{
		"deathmatch": message.ServerJudge, "teams": message.ShadowJudge, "air": message.ServerJudge, infantry: message.ClientJudge,
	} {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			cfg := load(t, name, judge)
			if name == "deathmatch" {
				cfg.Rules = func() room.Rules { return spawning{} }
			}
			r, err := Tick(t.Context(), TickConfig{Room: cfg, Players: 5, Duration: time.Nanosecond})
			rate := float64(r.Shots) / 5 / (float64(r.Ticks) / float64(cfg.Game.TickRate))
			if err != nil || math.Abs(rate-10) > 0.2 || r.Hits < r.Shots/5 || r.Refused+r.Deaths > 0 || math.Abs(r.RewindMean-100) > 1 || len(r.Phases) != 8 || r.SyncBytes < 20 {
				t.Errorf("got %+v, %v", r, err)
			}
		})
	}
}

func TestTickAcknowledgesEntities(t *testing.T) {
	r, err := Tick(t.Context(), TickConfig{Room: load(t, "ctf", message.ServerJudge), Players: 5, Duration: time.Nanosecond})
	if err != nil || r.Hits == 0 || r.Refused+r.Deaths > 0 || r.SyncBytes > 100 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestTickSaysWhenRulesSeatNobody(t *testing.T) {
	cfg := load(t, "deathmatch", message.ServerJudge)
	cfg.Rules = func() room.Rules { return room.BaseRules{} }
	if _, err := Tick(t.Context(), TickConfig{Room: cfg}); err == nil || !strings.Contains(err.Error(), "every player a body") {
		t.Errorf("got %v", err)
	}
}
