package bench

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/weapons"
)

// SightConfig configures [Sight].
type SightConfig struct {
	// Room is the game, with its own rules. It must be of the binary dialect, in first or third person.
	Room    room.Config
	Link    link.Conditions // of each client; its Seed also seeds their play
	Players int             // the default is 10
	Sights  int             // how many first sights to play for; the default is 2,000
	// Progress, if set, is called now and then with the number of first sights so far.
	Progress func(sights int)
}

// SightReport is the outcome of [Sight]. docs/performance.md has the method.
type SightReport struct {
	Players     int     `json:"players"`
	PlaySeconds float64 `json:"play_seconds"`

	// FirstSights counts the times that an enemy came into a player's sight. One is late if any frame
	// lacked the enemy while it was in sight, and by as long as those frames were shown.
	FirstSights int     `json:"first_sights"`
	LateSights  int     `json:"late_sights"`
	LatePercent float64 `json:"late_sights_percent"`
	LateMax     float64 `json:"late_ms_max"`

	// HiddenPositions counts, for each snapshot that a player received, the enemies that were out of
	// its sight from a second before to a second after. Those that the snapshot lacked were withheld.
	HiddenPositions int     `json:"hidden_positions"`
	WithheldPercent float64 `json:"withheld_percent"`

	// PerPlayer is the microseconds of CPU time that the room's sight phase took.
	PerPlayer float64 `json:"us_per_player_tick"`

	Viewers SightStances `json:"viewers"`              // at their first sights
	Worst   []LateSight  `json:"worst_late,omitempty"` // the latest first
}

// SightStances counts first sights by what the viewer was doing.
type SightStances struct {
	Spawning int `json:"spawning"` // in its first frame after a spawn or a teleport
	Airborne int `json:"airborne"`
	Crouched int `json:"crouched"`
	Prone    int `json:"prone"`
	Leaning  int `json:"leaning"`
	InState  int `json:"in_state"` // such as a dash
	// Uncovered is those in which the line of sight passed close by a door or another moving entity.
	Uncovered int `json:"by_moving_entity"`
}

// LateSight is a late sight, as of the first frame that lacked the enemy.
type LateSight struct {
	Late float64 `json:"late_ms"`
	// After is how long the enemy had been in sight by then. It is above 0 for one that was drawn and then vanished.
	After float64  `json:"after_ms"`
	Spawn bool     `json:"spawn,omitempty"` // the viewer had just spawned or been teleported
	Tick  sim.Tick `json:"tick"`            // of the snapshot that lacked the enemy

	Viewer SightedBody `json:"viewer"` // as it predicted itself
	Enemy  SightedBody `json:"enemy"`  // as it would have been drawn
	Camera geom.Vec3   `json:"camera"`
	// Lead is how far the camera was from where that snapshot had the viewer's eye.
	Lead geom.Vec3 `json:"camera_lead"`

	Part  string    `json:"part"`  // of the enemy, that was in sight
	Point geom.Vec3 `json:"point"` // on that part
	// Exposed is the share of all rays to the enemy that reached it.
	Exposed float64 `json:"exposed_percent"`
}

// SightedBody is one of the two bodies of a [LateSight].
type SightedBody struct {
	ID  sim.BodyID `json:"id"`
	Pos geom.Vec3  `json:"pos"`
	Vel geom.Vec3  `json:"vel"`
	// Doing has its stance and its states, such as "airborne", "leaning" and "dash".
	Doing []string `json:"doing,omitempty"`
}

// Sight measures line-of-sight culling: whether players are sent each enemy by the time that they can see it,
// and how much is withheld of those that they cannot. It runs the real server and real clients over QUIC on a
// simulated link, in virtual time. The clients roam the level and do not shoot.
func Sight(ctx context.Context, cfg SightConfig) (SightReport, error) {
	cfg.Players = cmp.Or(cfg.Players, 10)
	cfg.Sights = cmp.Or(cfg.Sights, 2000)
	run, err := newSightRun(&cfg)
	if err != nil {
		return SightReport{}, err
	}
	var end matchResult
	play := func() {
		end, err = serveMatch(cfg.Room, nil, cfg.Link, cfg.Players, func(session transport.Session, i int, seed uint64) error {
			err := run.play(ctx, session, i, seed)
			if err != nil {
				run.score.abort()
			}
			return err
		})
	}
	runWithProgress(play, cfg.Progress, run.score.firstSights)
	report := run.score.result()
	report.Players = cfg.Players
	report.PlaySeconds = end.played.Seconds()
	report.PerPlayer = run.cost.perPlayerTick()
	return report, err
}

// sightRun is what the room and the clients of one run of [Sight] share.
type sightRun struct {
	*arena
	published publishedFrames
	score     *sightScore
	cost      phaseCost
}

// newSightRun fits cfg's room for the benchmark.
func newSightRun(cfg *SightConfig) (*sightRun, error) {
	r := &cfg.Room
	switch {
	case cfg.Players < 2 || cfg.Players > room.MaxPlayers || cfg.Sights < 0:
		return nil, fmt.Errorf("sight is measured with 2 to %d players, and at least one first sight", room.MaxPlayers)
	case r.Legacy != nil:
		return nil, fmt.Errorf("the game %q is in the legacy dialect, which has no line-of-sight culling", r.Game.Name)
	case r.Game.Physics.Perspective == sim.TopDown:
		return nil, fmt.Errorf("the game %q is seen from above, so its players have no line of sight to measure", r.Game.Name)
	}
	place, err := newArena(r)
	if err != nil {
		return nil, err
	}
	run := &sightRun{arena: place, score: &sightScore{wanted: cfg.Sights}, cost: phaseCost{phase: room.SightPhase}}
	fitTeams(r, cfg.Players, cfg.Players)
	own := r.Rules
	r.Rules = func() room.Rules {
		return &mortalRules{Rules: own(), rand: rand.New(rand.NewPCG(cfg.Link.Seed, 4)), ticked: run.cost.addTick}
	}
	r.MaxPing = 0
	r.Hooks = room.Hooks{Published: run.published.add, Entered: run.cost.enter}
	return run, nil
}

// play is the whole life of client i, which owns its session.
func (run *sightRun) play(caller context.Context, session transport.Session, i int, seed uint64) error {
	fps := frameRateOf(i)
	tap := newSnapshotTap(session)
	c, err := join(tap, run.game, core.Config{Name: fmt.Sprintf("%d fps", fps), OwnProjectilesOnly: true})
	if err != nil {
		return err
	}
	defer c.Close()
	roamer := newRoamer(c, run.arena, seed)
	viewer := newSightViewer(c, run, tap, time.Second/fps)
	defer viewer.finish()

	var controls core.Controls
	for start := time.Now(); caller.Err() == nil; time.Sleep(time.Second / fps) {
		frame, err := c.Step(controls)
		err = cmp.Or(err, checkWarning(c))
		if err != nil {
			return err
		}
		if over, err := run.score.isOver(); over {
			return err
		}
		if frame.Ready {
			viewer.judge(frame)
			controls = roamer.act(time.Since(start), frame)
		}
	}
	return caller.Err()
}

// mortalRules are a game's own, and also kill a player now and then, so that there are spawns although nobody shoots.
type mortalRules struct {
	room.Rules
	rand   *rand.Rand
	ticked func(players int)
}

func (m *mortalRules) Tick(r *room.Room) {
	const meanLife = time.Minute

	m.Rules.Tick(r)
	m.ticked(r.Players().Len())
	for id := range r.Players().And(r.Alive()).All() {
		r.Reveal(id, room.Everyone, false) // a flag carrier is sent on purpose, which says nothing of the culling
		if m.rand.IntN(int(r.Rate().Ticks(meanLife))) == 0 {
			r.Damage(id, id, weapons.Fatal)
		}
	}
}
