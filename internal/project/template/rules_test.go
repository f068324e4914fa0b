package main

import (
	"testing"

	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// players is as many as a match needs.
const players = 2

// The test plays with real clients against a real server, in virtual time.
func TestAKillHealsTheKiller(t *testing.T) {
	cfg, err := app.Load(game.Options{})
	if err != nil {
		t.Fatal(err)
	}
	cfg.Fill = 0 // no bots
	playtest.Test(t, cfg, func(t *testing.T, s *playtest.Session) {
		ann := s.Join()
		everyone := []*playtest.Player{ann}
		for len(everyone) < players {
			everyone = append(everyone, s.Join())
		}
		for _, player := range everyone {
			if err := player.Send("ready", "1"); err != nil { // for a mode with a lobby
				t.Fatal(err)
			}
		}
		enemy := sim.Nobody
		s.Until("ann has an enemy in a match", func() bool {
			s.Do(func(r *room.Room) { enemy = enemyOf(r, ann.ID) })
			return enemy != sim.Nobody && ann.State("phase") == "playing"
		})

		s.Do(func(r *room.Room) {
			r.Damage(sim.Nobody, ann.ID, r.Status(ann.ID).Health-1)
			hurt := r.Status(ann.ID).Health
			r.Damage(ann.ID, enemy, 1_000_000)
			if r.Status(ann.ID).Health <= hurt {
				t.Error("the kill did not heal ann")
			}
		})
		s.Until("ann's client hears of the kill", func() bool { return len(playtest.Got[*message.Kill](ann)) > 0 })
	})
}

func enemyOf(r *room.Room, player sim.BodyID) sim.BodyID {
	for id := range r.Alive().All() {
		if id != player && (r.Team(id) == sim.NoTeam || r.Team(id) != r.Team(player)) {
			return id
		}
	}
	return sim.Nobody
}
