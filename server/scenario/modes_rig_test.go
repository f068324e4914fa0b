package scenario

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// match is a playtest session, with shorthands for the tests of the built-in modes.
type match struct {
	*playtest.Session
	t       *testing.T
	players []*playtest.Player // those in the room
}

// playMatch runs a scenario of a built-in game on each link, with changes to the room's configuration.
func playMatch(t *testing.T, name string, scenario func(m *match), changes ...func(*room.Config)) {
	t.Parallel()
	for linkName, conditions := range links() {
		t.Run(linkName, func(t *testing.T) {
			t.Parallel()
			cfg, err := game.Load(game.Options{Game: name})
			if err != nil {
				t.Fatal(err)
			}
			for _, change := range changes {
				change(&cfg)
			}
			playtest.Test(t, cfg, func(t *testing.T, s *playtest.Session) {
				s.Link = conditions
				s.Timeout = longestWait
				scenario(&match{Session: s, t: t})
			})
		})
	}
}

func (m *match) join(count int) []*playtest.Player {
	m.t.Helper()
	for range count {
		m.players = append(m.players, m.Join())
	}
	return slices.Clone(m.players[len(m.players)-count:])
}

// leave returns once the room knows of it.
func (m *match) leave(p *playtest.Player) {
	m.t.Helper()
	m.players = slices.DeleteFunc(m.players, func(other *playtest.Player) bool { return other == p })
	p.Close()
	m.Until("the player has left", func() bool { return !m.roster().Has(p.ID) })
}

func (m *match) send(p *playtest.Player, name, data string) {
	m.t.Helper()
	err := p.Send(name, data)
	m.expect(err == nil, "%v", err)
}

func (m *match) kill(killer sim.BodyID, victims ...*playtest.Player) {
	m.Do(func(r *room.Room) {
		for _, v := range victims {
			r.Damage(killer, v.ID, weapons.Fatal)
		}
	})
}

// ask returns what a function makes of the room.
func ask[T any](m *match, question func(r *room.Room) T) (answer T) {
	m.Do(func(r *room.Room) { answer = question(r) })
	return answer
}

func (m *match) alive() sim.BodySet   { return ask(m, (*room.Room).Alive) }
func (m *match) roster() sim.BodySet  { return ask(m, (*room.Room).Players) }
func (m *match) enemies() sim.BodySet { return m.alive().Without(m.roster()) }

func (m *match) state(key string) string {
	return ask(m, func(r *room.Room) string { return r.State(key) })
}

func (m *match) team(p *playtest.Player) sim.Team {
	return ask(m, func(r *room.Room) sim.Team { return r.Team(p.ID) })
}

func (m *match) pos(p *playtest.Player) geom.Vec3 {
	return ask(m, func(r *room.Room) geom.Vec3 { return r.Body(p.ID).Pos })
}

func (m *match) life(p *playtest.Player) sim.Life {
	return ask(m, func(r *room.Room) sim.Life { return r.Status(p.ID).Life })
}

func (m *match) untilPhase(phase string) {
	m.t.Helper()
	m.Until("the phase is "+phase, func() bool { return m.state("phase") == phase })
}

// untilAllHave plays until the room and every client have a key's value.
func (m *match) untilAllHave(key, value string) {
	m.t.Helper()
	differs := func(p *playtest.Player) bool { return p.State(key) != value }
	m.Until(fmt.Sprintf("everyone has %s = %q", key, value), func() bool {
		return !slices.ContainsFunc(m.players, differs) && m.state(key) == value
	})
}

// start readies every player, and plays until the first round.
func (m *match) start() {
	m.t.Helper()
	for _, p := range m.players {
		m.send(p, "ready", "")
	}
	m.untilPhase("playing")
}

// checkEnd checks that every client is told of a match's end, and of no later one.
func (m *match) checkEnd(want message.MatchEnd) {
	m.t.Helper()
	m.untilAllHave("phase", "over")
	m.Run(400 * ms)
	for _, p := range m.players {
		ends := playtest.Got[*message.MatchEnd](p)
		m.expect(len(ends) == 1 && *ends[0] == want, "client %d was told %+v, want %+v", p.ID, ends, want)
		p.Events = nil
	}
}

func (m *match) expect(ok bool, format string, args ...any) {
	if !ok {
		m.t.Helper()
		m.t.Fatalf(format, args...)
	}
}
