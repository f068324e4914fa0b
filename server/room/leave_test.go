package room_test

import (
	"runtime"
	"testing"
	"time"
	"weak"

	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

func TestARoomLetsGoOfWhoeverHasLeft(t *testing.T) {
	for name, leave := range map[string]func(*room.Room, *peer){
		"closed": func(_ *room.Room, p *peer) { p.Close() },
		"kicked": func(r *room.Room, _ *peer) { r.Kick(0, "") },
	} {
		cfg, err := game.Load(game.Options{})
		if err != nil {
			t.Fatal(err)
		}
		r := newRoom(t, cfg)
		p := join(r, "a")
		tickFor(r, 100*time.Millisecond)
		leave(r, p)
		tickFor(r, 100*time.Millisecond)
		p.Relink()
		if p.InputAge() != 0 || r.Everyone().Len() != 0 {
			t.Errorf("%s: an input is %v old, and %d are seated", name, p.InputAge(), r.Everyone().Len())
		}

		end := weak.Make(p)
		runtime.GC()
		if end.Value() != nil {
			t.Errorf("%s: the room still holds the peer", name)
		}
		runtime.KeepAlive(r)
	}
}

// rosterRow is what the roster says of an id, and how many players there are.
type rosterRow struct {
	name, playerID      string
	team, givenTeam     sim.Team
	slot, kills, deaths int
	players             int
}

func readRoster(r *room.Room, id sim.BodyID) rosterRow {
	row := rosterRow{name: r.Name(id), playerID: r.PlayerID(id), team: r.Team(id), givenTeam: r.GivenTeam(id), slot: r.TeamSlot(id), players: r.Players().Len()}
	row.kills, row.deaths = r.Score(id)
	return row
}

// leaveReader reads the roster in Leave.
type leaveReader struct {
	room.BaseRules
	rows []rosterRow
}

func (l *leaveReader) Leave(r *room.Room, id sim.BodyID) { l.rows = append(l.rows, readRoster(r, id)) }

func joinWithPass(r *room.Room, pass room.Pass, features uint32) *peer {
	p := connect(r)
	p.Guard(func(room.Applicant) (room.Pass, *message.Goodbye) { return pass, nil })
	p.Event(wire.AppendEvent(nil, &message.Hello{Version: wire.Version, Features: features}))
	return p
}

func TestTheRosterAnswersForALeaver(t *testing.T) {
	ada := room.Pass{ID: "ada-7", Name: "Ada", Team: 2}
	for name, c := range map[string]struct {
		features uint32
		leave    func(*room.Room, *peer)
	}{
		"closed":                {0, func(_ *room.Room, p *peer) { p.Close() }},
		"kicked":                {0, func(r *room.Room, _ *peer) { r.Kick(2, "") }},
		"expelled":              {0, func(_ *room.Room, p *peer) { p.Event(nil) }},
		"replaced":              {0, func(r *room.Room, _ *peer) { joinWithPass(r, room.Pass{ID: ada.ID, Spectator: true}, 0).Close() }},
		"its held seat expired": {message.WithResume, func(_ *room.Room, p *peer) { p.Close() }},
	} {
		t.Run(name, func(t *testing.T) {
			cfg := gametest.Deathmatch()
			rules := &leaveReader{}
			cfg.Rules = func() room.Rules { return rules }
			cfg.Resume = time.Second
			r := newRoom(t, cfg)
			var hooked []rosterRow
			r.Watch(room.Hooks{Left: func(c *room.Conn) {
				id, _ := c.Player()
				hooked = append(hooked, readRoster(r, id))
			}})
			joinWithPass(r, room.Pass{ID: "enemy", Team: 1}, 0)
			joinWithPass(r, room.Pass{ID: "ally", Team: 2}, 0)
			p := joinWithPass(r, ada, c.features)
			for _, duel := range [][2]sim.BodyID{{2, 0}, {2, 0}, {0, 2}} {
				r.Spawn(duel[1])
				r.Damage(duel[0], duel[1], weapons.Fatal)
			}

			c.leave(r, p)
			tickFor(r, 2*time.Second)
			want := rosterRow{name: "Ada", playerID: "ada-7", team: 2, givenTeam: 2, slot: 1, kills: 2, deaths: 1, players: 2}
			if len(rules.rows) != 1 || rules.rows[0] != want || hooked[0] != want {
				t.Errorf("the rules read %+v and the hook %+v, want %+v", rules.rows, hooked, want)
			}
			if after := readRoster(r, 2); after != (rosterRow{players: 2}) {
				t.Errorf("afterwards the roster says %+v", after)
			}
		})
	}
}

// When the last player leaves, the shots in the air get their verdicts in the middle of that.
func TestTheLastLeaverKeepsItsTeamForTheLastVerdicts(t *testing.T) {
	b := newBarrage(t, 1)
	p := joinWithPass(b.Room, room.Pass{ID: "ada", Team: 2}, 0)
	teams := map[sim.Team]int{}
	b.Watch(room.Hooks{Judged: func(*verdict.Verdict) { teams[b.Team(0)]++ }})
	p.Close()
	if len(teams) != 1 || teams[2] == 0 {
		t.Errorf("the hook read these teams, so many times each: %v", teams)
	}
}
