package bench

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

const (
	realRespawnDelay = time.Second
	refillEvery      = 8 * time.Second
)

// realHitreg is the benchmark of a binary game as it is played: every weapon, spread, and deaths.
type realHitreg struct {
	*realScorer
	*arena
}

// newRealHitreg gives everyone all of a game's weapons, and replaces its rules. Its weapons,
// bodies, entities and level stay as they are.
func newRealHitreg(cfg *HitregConfig) (*realHitreg, error) {
	r := &cfg.Room
	game := &r.Game
	switch {
	case r.Legacy != nil:
		return nil, fmt.Errorf("the real benchmark needs clients that predict, and the game %q is in the legacy dialect", game.Name)
	case r.Judge != message.ServerJudge:
		return nil, errors.New("the real benchmark compares the server's own hits, so it needs the server judge")
	case len(game.Weapons) == 0:
		return nil, fmt.Errorf("the game %q has no weapon to measure", game.Name)
	}
	place, err := newArena(r)
	if err != nil {
		return nil, err
	}
	h := &realHitreg{realScorer: newRealScorer(r, cfg.Shots), arena: place}
	game.Loadouts = loadoutsOfAll(len(game.Weapons))
	r.MaxPing = 0
	r.Rules = func() room.Rules {
		return &realRules{
			Deathmatch: modes.Deathmatch{RespawnDelay: realRespawnDelay},
			graph:      h.graph,
			rand:       rand.New(rand.NewPCG(cfg.Link.Seed, 3)),
			teams:      slices.ContainsFunc(game.Weapons, func(w weapons.Spec) bool { return w.Heals() }),
			wanted:     h.wanted,
		}
	}
	r.Hooks.Judged = h.judged
	r.Hooks.Killed = h.killed
	return h, nil
}

// loadoutsOfAll returns as few loadouts as hold some weapons, in their order.
func loadoutsOfAll(count int) (loadouts []weapons.Loadout) {
	for weapon := range count {
		if weapon%weapons.MaxSlots == 0 {
			loadouts = append(loadouts, weapons.Loadout{Name: fmt.Sprint("all ", len(loadouts)+1)})
		}
		last := &loadouts[len(loadouts)-1]
		last.Weapons = append(last.Weapons, uint8(weapon))
	}
	return loadouts
}

func (h *realHitreg) play(caller context.Context, session transport.Session, i int, seed uint64) error {
	err := h.playAs(caller, session, i, seed, func(e *edgeShooter) gunner { return newRealGunner(e, h.realScorer) })
	if err != nil {
		h.stopShooting()
	}
	return err
}

// realRules are an endless deathmatch in which nobody is far from a fight, or long without ammo.
type realRules struct {
	modes.Deathmatch
	graph  *nav.Graph
	rand   *rand.Rand
	teams  bool                    // there are two, so that what heals has teammates to heal
	wanted func(weapon uint8) bool // more shots of it are
}

func (d *realRules) Join(r *room.Room, player sim.BodyID) {
	if d.teams {
		r.SetTeam(player, sim.Team(1+player/2%2))
	}
	d.Deathmatch.Join(r, player)
}

// Spawn puts a player in sight of another, if it finds such a place.
func (d *realRules) Spawn(r *room.Room, player sim.BodyID) room.Placement {
	const (
		nearest, furthest = 5, 15 // metres
		tries             = 200
	)
	as := d.Deathmatch.Spawn(r, player)
	as.Loadout = d.loadout(r)
	others := slices.Collect(r.Players().And(r.Alive()).All())
	if len(others) == 0 {
		return as
	}
	other := r.Body(others[d.rand.IntN(len(others))]).Pos
	for range tries {
		place := d.graph.Place(d.rand.Uint64())
		if far := place.Dist(other); far >= nearest && far <= furthest && r.InSight(other.Up(1), place.Up(0.2)) {
			as.Pos = place
			break
		}
	}
	return as
}

// loadout picks one that has a weapon of which more shots are wanted.
func (d *realRules) loadout(r *room.Room) uint8 {
	loadouts := r.Game().Loadouts
	for _, i := range d.rand.Perm(len(loadouts)) {
		if slices.ContainsFunc(loadouts[i].Weapons, d.wanted) {
			return uint8(i)
		}
	}
	return 0
}

func (d *realRules) Tick(r *room.Room) {
	d.Deathmatch.Tick(r)
	if r.Now()%r.Rate().Ticks(refillEvery) != 0 {
		return
	}
	game := r.Game()
	for id := range r.Players().And(r.Alive()).All() {
		r.Refill(id)
		loadout := game.Loadouts[r.Looks(id).Weapon/weapons.MaxSlots]
		if len(game.Loadouts) > 1 && !slices.ContainsFunc(loadout.Weapons, d.wanted) {
			r.Damage(id, id, weapons.Fatal) // its next life has other weapons
		}
	}
}
