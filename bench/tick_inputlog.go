package bench

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/weapons"
)

const (
	// Every player of a tape has this round trip, is rewound by as much, and fires this often.
	tapeRTT, tapeRewind, shotEvery = 100 * time.Millisecond, 100 * time.Millisecond, 100 * time.Millisecond

	longestLobby = 30 * time.Second
	warmUp       = 4 * time.Second // in which the room's buffers reach their sizes
	measuredPlay = 16 * time.Second
)

// tape is all that some players sent to a room. The same calls make a room do the same, so
// it can be played again without them.
type tape struct {
	cfg     room.Config
	players int
	steps   []step // one for each tick
	lead    int    // of them come before those that are measured
}

// step is what happens to a room before one tick.
type step struct {
	teleports []geom.Vec3 // by player, at the start of play
	messages  []sent
	upds      tally
}

type sent struct {
	player  sim.BodyID
	event   bool
	payload []byte
}

// A sparrer is a player of either dialect who knows all that the room does. Each has a partner.
type sparrer interface {
	// greet sends its hello, and says that it is ready.
	greet(s *step)
	// hear takes in a datagram.
	hear(datagram []byte)
	// begin is called once everyone has a body, with the places that it may roam between.
	begin(r *room.Room, haunts [][]geom.Vec3)
	// act sends what it would before the room's next tick.
	act(r *room.Room, s *step)
}

func (s *step) send(player sim.BodyID, event bool, payload []byte) {
	s.messages = append(s.messages, sent{player, event, payload})
	if !event {
		s.upds.add(payload)
	}
}

// partnerOf pairs players off. The last of an odd number joins the first pair.
func partnerOf(id sim.BodyID, players int) sim.BodyID {
	if int(id^1) == players {
		return 1
	}
	return id ^ 1
}

func recordTape(cfg room.Config, players int, seed uint64) (*tape, error) {
	if cfg.Rules == nil || cfg.Level == nil {
		return nil, fmt.Errorf("the game %q has no rules or no level: one with custom rules is measured from Go, with bench.Tick", cfg.Game.Name)
	}
	sparring(&cfg, players, seed)
	t := &tape{cfg: cfg, players: players}
	chance := rand.New(rand.NewPCG(seed, 8))
	graph := nav.Build(cfg.Level, nav.Agent{})
	p, err := t.start(room.Hooks{})
	if err != nil {
		return nil, err
	}
	var next step
	sparrers := make([]sparrer, players)
	for i := range sparrers {
		id := sim.BodyID(i)
		sparrers[i] = newBinarySparrer(id, partnerOf(id, players), graph, chance)
		if cfg.Legacy != nil {
			sparrers[i] = &legacySparrer{id: id, partner: partnerOf(id, players), game: cfg.Legacy, all: sparrers, chance: chance}
		}
		p.ends[i].hear = sparrers[i].hear
		sparrers[i].greet(&next)
	}
	run := func() {
		t.steps = append(t.steps, next)
		p.deliver(&next)
		p.Tick()
		next = step{}
	}
	// A lobby may have bodies too, so it takes two seconds of the same lives to call it play.
	for steady, lives := sim.Tick(0), 0; steady < p.Rate().Ticks(2*time.Second); steady++ {
		run()
		if p.Now() > p.Rate().Ticks(longestLobby) {
			return nil, errors.New("the game's rules do not give every player a body")
		}
		if was := lives; p.Alive().And(p.Players()).Len() < players {
			steady = 0
		} else if lives = livesOf(p.Room); lives != was {
			steady = 0
		}
	}

	haunts := hauntsOf(p.Room, graph, players, chance)
	for i, s := range sparrers {
		s.begin(p.Room, haunts)
		if cfg.Legacy == nil && walks(p.Room, sim.BodyID(i)) {
			next.teleports = append(next.teleports, haunts[i][0])
		}
	}
	t.lead = len(t.steps) + int(p.Rate().Ticks(warmUp))
	for range p.Rate().Ticks(warmUp + measuredPlay) {
		for _, s := range sparrers {
			s.act(p.Room, &next)
		}
		run()
	}
	return t, nil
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

// sparring makes a game one that seats some players, in which nobody dies and every gun
// can fire ten times a second for good. Pellets, projectiles, splash and spread stay.
func sparring(cfg *room.Config, players int, seed uint64) {
	game := &cfg.Game
	game.Kinds = slices.Clone(game.Kinds)
	game.Weapons = slices.Clone(game.Weapons)
	for i := range game.Kinds {
		game.Kinds[i].Health = 1_000_000
	}
	for i := range game.Weapons {
		w := &game.Weapons[i]
		w.Mode = weapons.Automatic
		w.Interval = min(w.Interval, shotEvery)
		w.Magazine = 1000
		w.Draw = 0
		w.Splash.Lethal = 0
	}
	cfg.MaxPing = 0
	cfg.FriendlyFire = true
	cfg.Hooks = room.Hooks{}
	binary.LittleEndian.PutUint64(cfg.Secret[:], seed+1)
	seat(cfg, players, players)
}

// seat makes a game's teams large enough for some players. Its first round starts once
// the fewest are ready, and no round runs out of time.
func seat(cfg *room.Config, players, fewest int) {
	if own, ok := cfg.Rules().(*modes.Elimination); ok {
		rules := *own
		rules.TeamSize = (players + 1) / 2
		rules.MinPlayers = fewest
		rules.RoundTime = 0
		rules.Countdown = 0
		cfg.Rules = func() room.Rules { return new(rules) }
	}
	if cfg.Legacy != nil {
		dialect := *cfg.Legacy
		dialect.TeamSize, cfg.Legacy = (players+1)/2, &dialect
	}
}

// hauntsOf gives each player some places that are near each other, and from which it sees
// its partner's first. The pairs are spread over the level.
func hauntsOf(r *room.Room, graph *nav.Graph, players int, chance *rand.Rand) [][]geom.Vec3 {
	const each, roam, nearest, furthest, eye = 6, 5, 6, 25, 1.4
	find := func(fallback geom.Vec3, suits func(geom.Vec3) bool) geom.Vec3 {
		for range 5000 {
			if place := graph.Place(chance.Uint64()); suits(place) {
				return place
			}
		}
		return fallback
	}
	sees := func(a, b geom.Vec3) bool { return r.InSight(a.Up(eye), b.Up(eye)) }
	haunts := make([][]geom.Vec3, players)
	for i := range haunts {
		home := graph.Place(chance.Uint64())
		if other := haunts[partnerOf(sim.BodyID(i), players)]; other != nil {
			home = find(other[0], func(p geom.Vec3) bool {
				return p.Dist(other[0]) >= nearest && p.Dist(other[0]) <= furthest && sees(p, other[0])
			})
		}
		haunts[i] = []geom.Vec3{home}
	}
	for i := range haunts {
		home := haunts[i][0]
		across := haunts[partnerOf(sim.BodyID(i), players)][0]
		for range each - 1 {
			haunts[i] = append(haunts[i], find(home, func(p geom.Vec3) bool { return p.Dist(home) <= roam && sees(p, home) && sees(p, across) }))
		}
	}
	return haunts
}

// playback is a room that a tape is being played to.
type playback struct {
	*room.Room
	conns []*room.Conn
	ends  []end
	out   sink
}

// start returns a fresh room that has been through the tape's lead.
func (t *tape) start(hooks room.Hooks) (*playback, error) {
	cfg := t.cfg
	cfg.Hooks = hooks
	r, err := room.New(cfg)
	if err != nil {
		return nil, err
	}
	p := &playback{Room: r, ends: make([]end, t.players)}
	for i := range p.ends {
		p.ends[i].out = &p.out
		p.conns = append(p.conns, r.Connect(&p.ends[i]))
		p.conns[i].Measure(tapeRTT, 0)
	}
	for i := range t.lead {
		p.deliver(&t.steps[i])
		p.Tick()
	}
	return p, nil
}

func (p *playback) deliver(s *step) {
	for id, pos := range s.teleports {
		p.Teleport(sim.BodyID(id), pos)
	}
	for _, m := range s.messages {
		if m.event {
			p.conns[m.player].Event(m.payload)
		} else {
			p.conns[m.player].Datagram(m.payload)
		}
	}
}

// tally counts messages and their bytes.
type tally struct{ count, bytes int }

func (t *tally) add(payload []byte) { t.count, t.bytes = t.count+1, t.bytes+len(payload) }

func (t *tally) mean() float64 { return float64(t.bytes) / float64(cmp.Or(t.count, 1)) }

// sink is what a room has sent to all its players.
type sink struct{ datagrams, events tally }

// end is one player's end of its connection.
type end struct {
	out  *sink
	hear func(datagram []byte) // or nil
}

func (e *end) SendDatagram(payload []byte) bool {
	e.out.datagrams.add(payload)
	if e.hear != nil {
		e.hear(payload)
	}
	return true
}

func (e *end) SendEvent(payload []byte) { e.out.events.add(payload) }

func (e *end) Close() {}
