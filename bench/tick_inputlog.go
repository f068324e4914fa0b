package bench

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/nav"
)

const (
	// Every scripted player has this round trip, is rewound by as much, and fires this often.
	scriptedRTT    = 100 * time.Millisecond
	scriptedRewind = 100 * time.Millisecond
	shotEvery      = 100 * time.Millisecond

	longestLobby = 30 * time.Second
	warmUp       = 4 * time.Second // in which the room's buffers reach their sizes
	measuredPlay = 16 * time.Second
	briefPlay    = 2 * time.Second
)

// inputLog is all that some players sent to a room. The same calls make a room do the same, so
// it can be played again without them.
type inputLog struct {
	cfg         room.Config
	players     int
	steps       []tickInput // one for each tick
	warmUpSteps int         // of them come before those that are measured
}

// tickInput is what happens to a room before one tick.
type tickInput struct {
	teleports []geom.Vec3 // by player, at the start of play
	messages  []loggedMessage
	upds      messageCount
}

type loggedMessage struct {
	player  sim.BodyID
	event   bool
	payload []byte
}

// A scriptedPlayer is a player of either dialect who knows all that the room does. Each has a partner.
type scriptedPlayer interface {
	// sendHello sends its hello, and says that it is ready.
	sendHello(s *tickInput)
	// receive takes in a datagram.
	receive(datagram []byte)
	// begin is called once everyone has a body, with the places that it may roam between.
	begin(r *room.Room, waypoints [][]geom.Vec3)
	// act sends what it would before the room's next tick.
	act(r *room.Room, s *tickInput)
}

func (s *tickInput) sendEvent(player sim.BodyID, payload []byte) {
	s.messages = append(s.messages, loggedMessage{player: player, event: true, payload: payload})
}

func (s *tickInput) sendDatagram(player sim.BodyID, payload []byte) {
	s.messages = append(s.messages, loggedMessage{player: player, payload: payload})
	s.upds.add(payload)
}

// partnerOf pairs players off. The last of an odd number joins the first pair.
func partnerOf(id sim.BodyID, players int) sim.BodyID {
	if int(id^1) == players {
		return 1
	}
	return id ^ 1
}

// recordInputs has scripted players play a room for a time after their warm-up, and keeps what they send.
func recordInputs(cfg room.Config, players int, seed uint64, play time.Duration) (*inputLog, error) {
	if cfg.Rules == nil || cfg.Level == nil {
		return nil, fmt.Errorf("the game %q has no rules or no level: one with custom rules is measured from Go, with bench.Tick", cfg.Game.Name)
	}
	fitForTick(&cfg, players, seed)
	t := &inputLog{cfg: cfg, players: players}
	random := rand.New(rand.NewPCG(seed, 8))
	graph := nav.Build(cfg.Level, nav.Agent{})
	p, err := t.start(room.Hooks{})
	if err != nil {
		return nil, err
	}
	var next tickInput
	scripted := make([]scriptedPlayer, players)
	for i := range scripted {
		id := sim.BodyID(i)
		scripted[i] = newBinaryPlayer(p.Room, id, partnerOf(id, players), graph, random)
		if cfg.Legacy != nil {
			scripted[i] = &legacyPlayer{id: id, partner: partnerOf(id, players), game: cfg.Legacy, all: scripted, random: random}
		}
		p.peers[i].receive = scripted[i].receive
		scripted[i].sendHello(&next)
	}
	run := func() {
		t.steps = append(t.steps, next)
		p.deliver(&next)
		p.Tick()
		next = tickInput{}
	}
	if err := runUntilPlay(p.Room, players, run); err != nil {
		return nil, err
	}

	waypoints := pickWaypoints(p.Room, graph, players, random)
	for i, s := range scripted {
		s.begin(p.Room, waypoints)
		if cfg.Legacy == nil && walks(p.Room, sim.BodyID(i)) {
			next.teleports = append(next.teleports, waypoints[i][0])
		}
	}
	t.warmUpSteps = len(t.steps) + int(p.Rate().Ticks(warmUp))
	for range p.Rate().Ticks(warmUp + play) {
		for _, s := range scripted {
			s.act(p.Room, &next)
		}
		run()
	}
	return t, nil
}

// runUntilPlay runs ticks until all have had the same lives for two seconds. It takes that long
// to tell play from a lobby, which may have bodies too.
func runUntilPlay(r *room.Room, players int, runTick func()) error {
	lives := 0
	for steady := sim.Tick(0); steady < r.Rate().Ticks(2*time.Second); steady++ {
		runTick()
		switch {
		case r.Now() > r.Rate().Ticks(longestLobby):
			return errors.New("the game's rules do not give every player a body")
		case r.Alive().And(r.Players()).Len() < players:
			steady = 0
		case livesOf(r) != lives:
			lives = livesOf(r)
			steady = 0
		}
	}
	return nil
}

func livesOf(r *room.Room) (sum int) {
	for id := range r.Players().All() {
		sum += int(r.Status(id).Life)
	}
	return sum
}

// walks reports whether a body that has been left to settle gets about on the ground,
// by the built-in walker or by a mover of the game's.
func walks(r *room.Room, id sim.BodyID) bool {
	return r.Body(id).Grounded || r.Game().Kinds[r.Status(id).Kind].Mover.Name == sim.DefaultWalker().Spec().Name
}
