package core

import (
	"iter"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// Player is the latest that the client knows of someone in the room. It is
// newer than the body in a Frame, which is as it was at the view.
type Player struct {
	ID            sim.BodyID
	Name          string
	Team          sim.Team
	Spectator     bool
	Bot           bool // one of the server's own
	Kills, Deaths int
	Life          sim.Life
	Health        int

	asOf sim.Tick // of Life and Health
}

// Players yields everyone in the room, the client itself included, by id.
func (c *Client) Players() iter.Seq[Player] {
	return func(yield func(Player) bool) {
		for id := range c.roster.seated.All() {
			if !yield(c.roster.players[id]) {
				return
			}
		}
	}
}

// Player returns one player, if there is one with that id.
func (c *Client) Player(id sim.BodyID) (Player, bool) {
	if !c.roster.seated.Has(id) {
		return Player{}, false
	}
	return c.roster.players[id], true
}

// roster merges snapshots and events, which travel apart, by their ticks: an
// older snapshot never undoes a newer hit, nor an older hit a newer snapshot.
type roster struct {
	seated  sim.BodySet
	players [sim.MaxBodies]Player
}

func (r *roster) snapshot(s *wire.Snapshot) {
	for id := range s.Present.All() {
		r.health(id, s.Tick, s.Samples[id].Status)
	}
}

func (r *roster) health(id sim.BodyID, tick sim.Tick, status sim.Status) {
	if p := &r.players[id]; tick > p.asOf {
		p.Life = status.Life
		p.Health = status.Health
		p.asOf = tick
	}
}

func (r *roster) event(event message.Event) {
	switch e := event.(type) {
	case *message.Joined:
		if e.Player < sim.MaxBodies {
			p := &r.players[e.Player]
			p.ID = e.Player
			p.Name = e.Name
			p.Kills = e.Kills
			p.Deaths = e.Deaths
			p.Team = e.Team
			p.Spectator = e.Spectator
			p.Bot = e.Bot
			r.seated.Put(e.Player, true)
		}
	case *message.Scores:
		for _, row := range e.Rows {
			if r.seated.Has(row.Player) {
				p := &r.players[row.Player]
				p.Team = row.Team
				p.Kills = row.Kills
				p.Deaths = row.Deaths
			}
		}
	case *message.Left:
		if r.seated.Has(e.Player) {
			r.seated.Put(e.Player, false)
		}
	case *message.Hit:
		if e.Victim >= sim.MaxBodies {
			return
		}
		if p := &r.players[e.Victim]; e.Tick == p.asOf && e.Life == p.Life {
			p.Health = min(p.Health, e.Health)
		}
		r.health(e.Victim, e.Tick, sim.Status{Stint: sim.Stint{Life: e.Life}, Health: e.Health})
	case *message.Heal:
		if e.Target >= sim.MaxBodies {
			return
		}
		if p := &r.players[e.Target]; e.Tick == p.asOf && e.Life == p.Life && p.Health > 0 {
			p.Health = max(p.Health, e.Health)
		}
		r.health(e.Target, e.Tick, sim.Status{Stint: sim.Stint{Life: e.Life}, Health: e.Health})
	case *message.Kill:
		if !e.Friendly && r.seated.Has(e.Victim) {
			r.players[e.Victim].Deaths++
		}
		if e.Scored && r.seated.Has(e.Killer) {
			r.players[e.Killer].Kills++
		}
	}
}
