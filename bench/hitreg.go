// Package bench measures the product as users run it.
package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// HitregConfig configures [Hitreg].
type HitregConfig struct {
	Room     room.Config
	Link     link.Conditions // of each client; its Seed also seeds their play
	Shots    int
	NoRewind bool // judge against the present, as a server without history would
	Ease     bool // legacy clients ease toward each sync and send no view, in place of interpolating
	// NoAdapter has legacy clients interpolate without the adapter, and add only a view to each shot.
	NoAdapter bool
	// Real plays with every weapon, with spread and with deaths. It needs a binary game and the server judge.
	Real bool
	// Progress, if set, is called now and then with the number of shots settled.
	Progress func(shots int)
}

// HitregReport is the outcome of [Hitreg].
type HitregReport struct {
	Shots         int `json:"shots"`
	PredictedHits int `json:"predicted_hits"`
	EdgeShots     int `json:"edge_shots"` // passed within 5 cm of a hitbox's edge, in plain sight; in a legacy game, grazed one

	InPlay InPlay `json:"in_play,omitzero"`

	// Agreement is the share of all shots on which the server said what the
	// client drew: the same part of the same body, the same entity, or a miss. A shot that was
	// refused or never acked disagrees. Under the shadow judge it is the share of
	// claims that the server confirmed. For a real run, see [RealReport].
	Agreement     float64 `json:"agreement"`
	Disagreements int     `json:"disagreements"`
	Causes        Causes  `json:"causes,omitempty"` // of those

	// DeniedPercent is the share of the shots that hit on their shooter's screen, of which the server counted no hit on that
	// body. Shots that were clamped, refused or never acked are among them. A real run leaves out those that it counts apart.
	// It is 0 for a legacy game, which has only claims.
	DeniedPercent float64 `json:"denied_percent"`
	Denied        int     `json:"denied"`
	DeniedCauses  Causes  `json:"denied_causes,omitempty"`

	Clamped int `json:"clamped"`
	Refused int `json:"refused"`
	Unacked int `json:"unacked"`
	Gone    int `json:"gone"`   // met a body that had since left or died; they disagree, except in a real run
	Unsent  int `json:"unsent"` // met a body behind a wall that had not been sent; the agreement leaves them out
	Falls   int `json:"falls"`  // off an open level; shots by and at the fallen disagree

	PoseErrorMax   float64 `json:"pose_error_max_m"`   // between a drawn and a rewound hitbox
	OriginErrorMax float64 `json:"origin_error_max_m"` // between the camera and the shot's origin
	RewindMean     float64 `json:"rewind_ms_mean"`
	PlaySeconds    float64 `json:"play_seconds"`

	*RealReport // nil unless the run was real

	Shadow *room.Tally `json:"shadow,omitempty"` // the room's, under the shadow judge
	// In a legacy game, how targets were moving when they were hit.
	TargetSpeed float64 `json:"target_speed_mean,omitempty"`
	TargetTurn  float64 `json:"target_turn_deg_s_mean,omitempty"`
}

// Hitreg measures whether shots hit what their shooters saw. It runs the real
// server and real clients over QUIC on a simulated link, in virtual time. Every
// client both shoots and dodges.
//
// In a real run each client resolves its shots again once their acks reveal the spread, and
// must find the same hitboxes and damage as the server. Otherwise bodies cannot be shot dead.
// Under the server judge, guns have no spread and each ack is compared with what
// was drawn. Under the shadow judge, which a legacy game needs, the room compares.
func Hitreg(ctx context.Context, cfg HitregConfig) (HitregReport, error) {
	players, err := newHitregClients(&cfg)
	if err != nil {
		return HitregReport{}, err
	}
	if cfg.NoRewind {
		cfg.Room.Game.MaxRewind = 0
	}

	var end matchResult
	play := func() {
		end, err = serveMatch(cfg.Room, nil, cfg.Link, hitregClientCount, func(session transport.Session, i int, seed uint64) error {
			return players.play(ctx, session, i, seed)
		})
	}
	runWithProgress(play, cfg.Progress, players.settledCount)
	r := players.result()
	r.PlaySeconds = end.played.Seconds()
	if cfg.Room.Judge == message.ShadowJudge {
		t := &end.report.Tally
		r.Shadow = t
		r.Causes = nil // which are of acks
		r.Agreement = t.Agreement()
		r.Disagreements = t.Weighed() - t.Confirmed
	}
	return r, err
}

// hitregClientCount is how many play in a benchmark.
const hitregClientCount = 8

// hitregClients is the clients of one dialect, and their score.
type hitregClients interface {
	// play is one client, which owns its session. It only ever asks the caller's
	// context for its error, because a wait on that would stop virtual time.
	play(caller context.Context, session transport.Session, i int, seed uint64) error
	settledCount() int
	result() HitregReport
}

// newHitregClients fits cfg's room for the benchmark, and returns who plays in it.
func newHitregClients(cfg *HitregConfig) (hitregClients, error) {
	judge := cfg.Room.Judge
	legacy := cfg.Room.Legacy != nil
	switch {
	case cfg.Shots < 1:
		return nil, errors.New("the benchmark needs at least one shot")
	case cfg.NoAdapter && !legacy:
		return nil, fmt.Errorf("only legacy clients have an adapter to do without, and the game %q is in the binary dialect", cfg.Room.Game.Name)
	case cfg.Real && !cfg.Ease:
		return newRealHitreg(cfg)
	case cfg.Real:
		return nil, errors.New("only legacy clients ease, and the real benchmark is of binary ones")
	case judge == message.ClientJudge:
		return nil, errors.New("under the client judge the server traces no shot, so there is nothing to compare: use the shadow judge")
	case legacy && judge == message.ServerJudge:
		return nil, errors.New("under the server judge a legacy room drops claims, so there is nothing to compare: " +
			"use the shadow judge, which traces shots in the same way")
	case legacy:
		return newLegacyHitreg(cfg)
	case cfg.Ease:
		return nil, fmt.Errorf("only legacy clients ease, and the game %q is in the binary dialect", cfg.Room.Game.Name)
	}
	return newBinaryHitreg(cfg)
}

// raiseHealth gives a game bodies that outlast any benchmark. It leaves the caller's kinds as they are.
func raiseHealth(game *message.Game) {
	game.Kinds = slices.Clone(game.Kinds)
	for i := range game.Kinds {
		game.Kinds[i].Health = 1_000_000
		game.Kinds[i].Vitals.MaxOverheal = 0 // the default, which follows from the health
	}
}

// makeNonLethal gives a game bodies that outlast the benchmark, and guns that fire
// single bullets without end.
func makeNonLethal(cfg *room.Config) {
	game := &cfg.Game
	raiseHealth(game)
	game.Weapons = slices.Clone(game.Weapons)
	for i := range game.Weapons {
		w := &game.Weapons[i]
		w.NoReload = false
		w.Pellets = 0
		w.Reserve = 0
		w.MaxReserve = 0
		w.Splash = weapons.Splash{}
	}
	cfg.Entities.Behaviours = slices.Clone(cfg.Entities.Behaviours)
	for i := range cfg.Entities.Behaviours {
		if b := &cfg.Entities.Behaviours[i]; b.Gives != nil {
			b.Gives = new(*b.Gives)
			b.Gives.Ammo = nil // which such guns do not take
		}
	}
}
