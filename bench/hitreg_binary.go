package bench

import (
	"context"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// binaryHitreg is the benchmark of a binary game.
type binaryHitreg struct {
	*scorer
	*arena
	slot uint8
}

// newBinaryHitreg turns a game into a shooting range for its first hitscan weapon. Its
// bodies, cover, entities, camera and recoil stay as they are, and so does the spread if
// clients are told it.
func newBinaryHitreg(cfg *HitregConfig) (*binaryHitreg, error) {
	r := &cfg.Room
	game := &cfg.Room.Game
	makeNonLethal(r)
	for i := range game.Weapons {
		w := &game.Weapons[i]
		w.Damage = 1
		w.Multipliers = nil
		if r.Judge == message.ServerJudge {
			w.Spread = 0
			w.Sights.Spread = 0
			w.Bloom = weapons.Bloom{}
		}
	}
	for i, loadout := range game.Loadouts {
		if at := slices.IndexFunc(loadout.Weapons, func(w uint8) bool { return isGun(&game.Weapons[w]) }); at >= 0 {
			place, err := newArena(r)
			if err != nil {
				return nil, err
			}
			h := &binaryHitreg{scorer: newScorer(game, cfg.Shots), arena: place, slot: uint8(at)}
			r.MaxPing = 0
			r.Rules = func() room.Rules { return &modes.Deathmatch{Loadout: uint8(i)} }
			r.Hooks.Judged = h.judged
			r.Hooks.Killed = h.fell
			return h, nil
		}
	}
	return nil, fmt.Errorf("the game %q has no hitscan weapon to measure", game.Name)
}

// isGun reports whether a weapon's shots are rays that hurt.
func isGun(w *weapons.Spec) bool { return w.Hitscan() && !w.IsMelee() && !w.Heals() }

func (h *binaryHitreg) play(caller context.Context, session transport.Session, i int, seed uint64) error {
	err := h.playAs(caller, session, i, seed, func(e *edgeShooter) gunner {
		return &plainGunner{scorer: h.scorer, shooter: e, weapon: h.slot}
	})
	if err != nil {
		h.stopShooting()
	}
	return err
}
