package room_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

func gameOfSeats(t *testing.T, name string, capacity, fill int) room.Config {
	t.Helper()
	cfg, err := game.Load(game.Options{Game: name, Sight: room.SightOff})
	if err != nil {
		t.Fatal(err)
	}
	cfg.Capacity = capacity
	cfg.Fill = fill
	return cfg
}

func greet(r *room.Room, pass room.Pass, hello message.Hello) *peer {
	p := connect(r)
	p.Guard(func(room.Applicant) (room.Pass, *message.Goodbye) { return pass, nil })
	hello.Version = wire.Version
	hello.Features |= message.WithSeat
	p.Event(wire.AppendEvent(nil, &hello))
	return p
}

func takeSeat(r *room.Room, key string) *peer { return greet(r, room.Pass{}, message.Hello{Seat: key}) }

func (p *peer) id() sim.BodyID {
	id, _ := p.Player()
	return id
}

func (p *peer) quit() { p.Event(wire.AppendEvent(nil, &message.Goodbye{})) }

func wantGoodbye(t *testing.T, p *peer, reason message.GoodbyeReason, text string) {
	t.Helper()
	goodbyes := eventsOf[*message.Goodbye](p)
	if len(p.events) != 1 || len(goodbyes) != 1 || goodbyes[0].Reason != reason || !strings.Contains(goodbyes[0].Text, text) {
		t.Errorf("got %d events and the goodbyes %+v, want only %v with %q", len(p.events), goodbyes, reason, text)
	}
}

func hold(t *testing.T, r *room.Room, hold room.Hold) room.Held {
	t.Helper()
	held, err := r.HoldSeats(hold)
	if err != nil {
		t.Fatal(err)
	}
	return held
}

// addBots does what a room's owner does after each tick.
func addBots(r *room.Room) {
	r.Tick()
	for range r.BotsWanted() - r.Bots().Len() {
		greet(r, room.Pass{Bot: true}, message.Hello{}).deaf = true
	}
}

// teamSizes returns how many of some players have no team, and how many are on each of two.
func teamSizes(r *room.Room, players sim.BodySet) (sizes [3]int) {
	for id := range players.All() {
		sizes[r.Team(id)]++
	}
	return sizes
}

func TestAFullRoomTakesOnlySpectatorsAndThoseWhoComeBack(t *testing.T) {
	cfg := gametest.Deathmatch()
	cfg.Capacity = 2
	r := newRoom(t, cfg)
	ada := greet(r, room.Pass{}, message.Hello{Features: message.WithResume})
	greet(r, room.Pass{ID: "bob"}, message.Hello{})
	ada.Close()
	r.Tick()
	wantGoodbye(t, join(r, "late"), message.RoomFull, "full")

	watcher := greet(r, room.Pass{}, message.Hello{Spectator: true})
	token := eventsOf[*message.Welcome](ada)[0].Token
	back := greet(r, room.Pass{}, message.Hello{Features: message.WithResume, Resume: token})
	renamed := greet(r, room.Pass{ID: "bob", Name: "Robert"}, message.Hello{})
	if watcher.closed || back.closed || renamed.closed || r.Players().Len() != 2 {
		t.Errorf("closed: %v, %v and %v, with the players %v", watcher.closed, back.closed, renamed.closed, r.Players())
	}
}

func TestAReloadThatLowersTheCapacityLosesNobody(t *testing.T) {
	r := newRoom(t, gameOfSeats(t, "deathmatch", 6, 6))
	people := []*peer{join(r, "a"), join(r, "b"), join(r, "c")}
	held := hold(t, r, room.Hold{})
	addBots(r)
	if err := r.Replace(gameOfSeats(t, "deathmatch", 2, 2)); err != nil {
		t.Fatal(err)
	}
	r.Tick()
	people = append(people, takeSeat(r, held.Keys[0]))
	if slices.ContainsFunc(people, func(p *peer) bool { return p.closed }) || r.Everyone().Len() != 4 || r.FreeSeats() != 0 {
		t.Errorf("the room has %v, and %d free seats", r.Everyone(), r.FreeSeats())
	}
	wantGoodbye(t, join(r, "late"), message.RoomFull, "full")
}

type doorman struct {
	room.BaseRules
	asked *[]room.Candidate
}

func (d doorman) Admit(_ *room.Room, who room.Candidate) string {
	*d.asked = append(*d.asked, who)
	if who.Name == "Eve" {
		return "Not\x1b you,\nEve" + strings.Repeat("!", 300)
	}
	return ""
}

func TestNobodyHearsOfAPlayerWhomTheRulesRefuse(t *testing.T) {
	var asked []room.Candidate
	joins := 0
	cfg := gametest.Deathmatch()
	cfg.Rules = func() room.Rules { return doorman{asked: &asked} }
	cfg.Hooks.Joined = func(*room.Conn) { joins++ }
	r := newRoom(t, cfg)
	ada := greet(r, room.Pass{ID: "ada", Team: 2}, message.Hello{Name: " Ada\n"})
	told := len(ada.events)

	eve := greet(r, room.Pass{ID: "ada", Name: "Eve", Spectator: true}, message.Hello{})
	wantGoodbye(t, eve, message.Refused, "Not you, Eve!")
	if text := eventsOf[*message.Goodbye](eve)[0].Text; len(text) != 200 || len(ada.events) != told || ada.closed || joins != 1 {
		t.Errorf("the reason has %d bytes; Ada got %+v; %d have joined", len(text), ada.events[told:], joins)
	}
	greet(r, room.Pass{ID: "ada", Team: 2}, message.Hello{}) // which resumes
	want := []room.Candidate{{Name: "Ada", PlayerID: "ada", Team: 2}, {Name: "Eve", PlayerID: "ada", Spectator: true}}
	if !slices.Equal(asked, want) {
		t.Errorf("the rules were asked about %+v", asked)
	}
}

func TestAVettedClientKeepsItsSeatWhileItsGuardDecides(t *testing.T) {
	var asked []room.Candidate
	cfg := gametest.Deathmatch()
	cfg.Capacity = 1
	cfg.Rules = func() room.Rules { return doorman{asked: &asked} }
	r := newRoom(t, cfg)
	slow := connect(r)
	decided := false
	slow.Guard(func(room.Applicant) (room.Pass, *message.Goodbye) {
		if decided {
			return room.Pass{ID: "slow"}, nil
		}
		return room.Pass{Undecided: true}, slow.Vet(room.Pass{ID: "slow"})
	})
	slow.Event(hello("slow"))
	wantGoodbye(t, join(r, "fast"), message.RoomFull, "full")
	decided = true
	r.Tick()
	if slow.id() != 0 || len(asked) != 1 || r.HeldSeats() != 0 {
		t.Errorf("it has the id %d after %d questions, with %d seats held", slow.id(), len(asked), r.HeldSeats())
	}
}

func TestHeldSeatsAreOnlyForTheirPartyUntilTheyTimeOut(t *testing.T) {
	r := newRoom(t, gameOfSeats(t, "deathmatch", 4, 0))
	join(r, "first")
	if _, err := r.HoldSeats(room.Hold{Seats: 4}); !errors.Is(err, room.ErrNoSeats) || r.FreeSeats() != 3 {
		t.Errorf("too large a party got %v, and left %d seats", err, r.FreeSeats())
	}
	held := hold(t, r, room.Hold{Players: []string{"ada", "bob", "cy"}, For: time.Second})
	wantGoodbye(t, join(r, "stranger"), message.RoomFull, "full")
	wantGoodbye(t, greet(r, room.Pass{ID: "eve"}, message.Hello{Seat: held.Keys[0]}), message.RoomFull, "full")

	byTicket := greet(r, room.Pass{ID: "ada"}, message.Hello{})
	byKey := takeSeat(r, held.Keys[1])
	wantGoodbye(t, takeSeat(r, held.Keys[1]), message.RoomFull, "no longer holds")
	if byTicket.closed || byKey.closed || r.HoldsSeat(held.Keys[0]) || !r.HoldsSeat(held.Keys[2]) {
		t.Errorf("closed: %v and %v, with %d seats held", byTicket.closed, byKey.closed, r.HeldSeats())
	}
	tickFor(r, 1100*time.Millisecond)
	if r.FreeSeats() != 1 || takeSeat(r, held.Keys[2]).closed {
		t.Error("the seat that nobody took is not free")
	}
}

func TestSpectatorsCannotTakeTheIDsOfHeldSeats(t *testing.T) {
	r := newRoom(t, gametest.Deathmatch())
	held := hold(t, r, room.Hold{Seats: room.MaxPlayers - 1})
	first := greet(r, room.Pass{}, message.Hello{Spectator: true})
	wantGoodbye(t, greet(r, room.Pass{}, message.Hello{Spectator: true}), message.RoomFull, "full")
	if first.closed || takeSeat(r, held.Keys[0]).closed {
		t.Error("a seat was lost")
	}
}

func TestSpectatorsLeaveThePlayersTheirSeats(t *testing.T) {
	for _, c := range []struct {
		game                          string
		capacity, spectators, players int
	}{
		{"deathmatch", 10, 118, 10},
		{"deathmatch", 0, 112, room.DefaultMatchSize},
		{"teams", 0, 118, 10},
		{"deathmatch", 128, 8, 120},
	} {
		r := newRoom(t, gameOfSeats(t, c.game, c.capacity, 0))
		for range c.spectators {
			greet(r, room.Pass{}, message.Hello{Spectator: true})
		}
		wantGoodbye(t, greet(r, room.Pass{}, message.Hello{Spectator: true}), message.RoomFull, "full")
		if watching := r.Everyone().Len(); watching != c.spectators || r.FreeSeats() != c.players {
			t.Errorf("%+v: %d watch, and %d seats are free", c, watching, r.FreeSeats())
		}
	}
}

func TestAHoldThatMakesNoSenseIsNotTakenForAFullRoom(t *testing.T) {
	r := newRoom(t, gameOfSeats(t, "teams", 0, 0))
	for _, wrong := range []room.Hold{
		{Seats: -1}, {Seats: 1 << 40}, {Seats: 2, Players: []string{"a"}}, {Players: []string{"a", "a"}}, {Team: 3}, {For: time.Hour},
	} {
		if _, err := r.HoldSeats(wrong); err == nil || errors.Is(err, room.ErrNoSeats) {
			t.Errorf("%+v gives %v", wrong, err)
		}
	}
}

func TestStrangersDoNotTakeTheTeamOfAParty(t *testing.T) {
	for _, name := range []string{"teams", "ctf"} {
		r := newRoom(t, gameOfSeats(t, name, 10, 0))
		if _, err := r.HoldSeats(room.Hold{Seats: 6}); !errors.Is(err, room.ErrNoSeats) || r.LargestParty() != 5 {
			t.Errorf("%s: a party larger than a team got %v", name, err)
		}
		held := hold(t, r, room.Hold{Seats: 4})
		for range 6 {
			join(r, "stranger")
		}
		for _, key := range held.Keys {
			p := takeSeat(r, key)
			p.Event(wire.AppendEvent(nil, &message.Custom{Name: "team", Data: "2"}))
			if r.Team(p.id()) != held.Team {
				t.Errorf("%s: one of the party is on team %d, not %d", name, r.Team(p.id()), held.Team)
			}
		}
		if sizes := teamSizes(r, r.Players()); sizes != [3]int{0, 5, 5} {
			t.Errorf("%s: the teams are %v", name, sizes)
		}
	}
}

func TestAPlayerWhoWaitsGetsThePlaceOfAHoldThatTimesOut(t *testing.T) {
	r := newRoom(t, gameOfSeats(t, "teams", 0, 0))
	hold(t, r, room.Hold{Seats: 5, For: time.Second})
	hold(t, r, room.Hold{Seats: 5, For: time.Second})
	waiting := join(r, "waiting").id()
	before := r.Team(waiting)
	tickFor(r, 2*time.Second)
	if before != sim.NoTeam || r.Team(waiting) == sim.NoTeam {
		t.Errorf("it was on team %d, and is on %d", before, r.Team(waiting))
	}
}

func TestBotsGiveWayOnTheTeamThatAPersonJoins(t *testing.T) {
	for _, name := range []string{"teams", "ctf"} {
		for _, fill := range []int{6, 10} {
			r := newRoom(t, gameOfSeats(t, name, 10, fill))
			var people []*peer
			for range fill {
				people = append(people, join(r, "person"))
				addBots(r)
				humans := teamSizes(r, r.Players().Without(r.Bots()))
				if all := teamSizes(r, r.Players()); all != [3]int{0, fill / 2, fill / 2} || humans[1]-humans[2] != len(people)%2 {
					t.Fatalf("%s, filled to %d: the teams are %v, and their people %v", name, fill, all, humans)
				}
			}
			for _, p := range people[1:] {
				p.quit()
				addBots(r)
				if all := teamSizes(r, r.Players()); all != [3]int{0, fill / 2, fill / 2} {
					t.Fatalf("%s, filled to %d: after a person has left the teams are %v", name, fill, all)
				}
			}
			people[0].quit()
			r.Tick()
			if r.Everyone().Len() != 0 || !greet(r, room.Pass{Bot: true}, message.Hello{}).Dismissed() {
				t.Errorf("%s: with no person the room has %v", name, r.Everyone())
			}
		}
	}
}

func TestAPersonInTheLobbyChangesPlacesWithABotAndWaitsForNone(t *testing.T) {
	r := newRoom(t, gameOfSeats(t, "teams", 0, 10))
	ada := join(r, "Ada")
	addBots(r)
	ada.Event(wire.AppendEvent(nil, &message.Custom{Name: "team", Data: "2"}))
	ada.Event(wire.AppendEvent(nil, &message.Custom{Name: "ready"}))
	r.Tick()
	if sizes := teamSizes(r, r.Players()); r.Team(ada.id()) != 2 || sizes != [3]int{0, 5, 5} || r.State("phase") != "countdown" {
		t.Errorf("Ada is on team %d of %v, in the phase %q", r.Team(ada.id()), sizes, r.State("phase"))
	}
	if roster := eventsOf[*message.Joined](ada); roster[0].Bot || !roster[1].Bot {
		t.Errorf("the roster begins with %+v and %+v", roster[0], roster[1])
	}
}

func TestABotThatComesTooLateIsNotCountedAsRefused(t *testing.T) {
	r := newRoom(t, gameOfSeats(t, "deathmatch", 4, 2))
	takeSeat(r, "")
	takeSeat(r, "")
	before := fmt.Sprint(r.Refusals())
	if bot := greet(r, room.Pass{Bot: true}, message.Hello{}); !bot.closed || !bot.Dismissed() || fmt.Sprint(r.Refusals()) != before {
		t.Errorf("the bot is closed: %v, and the refusals are %v", bot.closed, r.Refusals())
	}
}

func TestStandingBotsGiveWayOnlyInAFullRoom(t *testing.T) {
	r := newRoom(t, gameOfSeats(t, "deathmatch", 4, 0))
	r.KeepBots(3)
	var bots []int
	for range 5 {
		addBots(r)
		bots = append(bots, r.Bots().Len())
		join(r, "person")
	}
	if !slices.Equal(bots, []int{3, 3, 2, 1, 0}) {
		t.Errorf("as people came there were %v bots", bots)
	}
}

func TestNoOrderOfComingAndGoingOverfillsARoomOrSplitsAParty(t *testing.T) {
	const capacity = 10
	for _, name := range []string{"teams", "ctf"} {
		r := newRoom(t, gameOfSeats(t, name, capacity, 8))
		random := rand.New(rand.NewPCG(1, 2))
		var people []*peer
		var keys []string
		teamOfKey := map[string]sim.Team{}
		teamOf := map[*peer]sim.Team{}
		for step := range 1500 {
			switch random.IntN(6) {
			case 0:
				held, _ := r.HoldSeats(room.Hold{Seats: 2 + random.IntN(3), For: 400 * time.Millisecond})
				for _, key := range held.Keys {
					keys = append(keys, key)
					teamOfKey[key] = held.Team
				}
			case 1, 2:
				keys = slices.DeleteFunc(keys, func(key string) bool { return !r.HoldsSeat(key) })
				if len(keys) > 0 {
					key := keys[random.IntN(len(keys))]
					p := takeSeat(r, key)
					teamOf[p] = teamOfKey[key]
					people = append(people, p)
				}
			case 3:
				free := r.FreeSeats()
				if p := join(r, "alone"); p.closed != (free == 0) {
					t.Fatalf("%s, step %d: with %d free seats, closed is %v", name, step, free, p.closed)
				} else if !p.closed {
					people = append(people, p)
				}
			default:
				if len(people) > 0 {
					i := random.IntN(len(people))
					people[i].quit()
					people = slices.Delete(people, i, i+1)
				}
			}
			addBots(r)
			sizes := teamSizes(r, r.Players())
			if r.Players().Len()+r.HeldSeats() > capacity || sizes[0] > 0 {
				t.Fatalf("%s, step %d: the teams are %v, with %d seats held", name, step, sizes, r.HeldSeats())
			}
			for _, p := range people {
				p.deaf = true
				if team, inParty := teamOf[p]; p.closed || inParty && r.Team(p.id()) != team {
					t.Fatalf("%s, step %d: a person of team %d is on %d; closed: %v", name, step, team, r.Team(p.id()), p.closed)
				}
			}
		}
	}
}

func TestANewcomerDoesNotTakeThePlaceOfOneWhoIsLoading(t *testing.T) {
	cfg := gameOfSeats(t, "teams", 0, 0)
	r := newRoom(t, cfg)
	for range 10 {
		join(r, "loading")
	}
	if err := r.Replace(cfg); err != nil {
		t.Fatal(err)
	}
	if newcomer := join(r, "newcomer").id(); r.Loading().Len() != 10 || r.Team(newcomer) != sim.NoTeam {
		t.Errorf("it is on team %d, while %d are loading", r.Team(newcomer), r.Loading().Len())
	}
}
