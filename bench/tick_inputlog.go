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
	// Every player of an input log has this round trip, is rewound by as much, and fires this often.
	scriptedRTT, scriptedRewind, shotEvery = 100 * time.Millisecond, 100 * time.Millisecond, 100 * time.Millisecond

	longestLobby = 30 * time.Second
	warmUp       = 4 * time.Second // in which the room's buffers reach their sizes
	measuredPlay = 16 * time.Second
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

func (s *tickInput) send(player sim.BodyID, event bool, payload []byte) {
	s.messages = append(s.messages, loggedMessage{player, event, payload})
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

func recordInputs(cfg room.Config, players int, seed uint64) (*inputLog, error) {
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
		scripted[i] = newBinaryPlayer(id, partnerOf(id, players), graph, random)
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

	waypoints := pickWaypoints(p.Room, graph, players, random)
	for i, s := range scripted {
		s.begin(p.Room, waypoints)
		if cfg.Legacy == nil && walks(p.Room, sim.BodyID(i)) {
			next.teleports = append(next.teleports, waypoints[i][0])
		}
	}
	t.warmUpSteps = len(t.steps) + int(p.Rate().Ticks(warmUp))
	for range p.Rate().Ticks(warmUp + measuredPlay) {
		for _, s := range scripted {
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

// fitForTick makes a game one that seats some players, in which nobody dies and every gun
// can fire ten times a second for good. Pellets, projectiles, splash and spread stay.
func fitForTick(cfg *room.Config, players int, seed uint64) {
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
	fitTeams(cfg, players, players)
}

// fitTeams makes a game's teams large enough for some players. Its first round starts once
// the fewest are ready, and no round runs out of time.
func fitTeams(cfg *room.Config, players, fewest int) {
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

// pickWaypoints gives each player some places that are near each other, and from which it sees
// its partner's first. The pairs are spread over the level.
func pickWaypoints(r *room.Room, graph *nav.Graph, players int, random *rand.Rand) [][]geom.Vec3 {
	const each, roam, nearest, furthest, eye = 6, 5, 6, 25, 1.4
	find := func(fallback geom.Vec3, suits func(geom.Vec3) bool) geom.Vec3 {
		for range 5000 {
			if place := graph.Place(random.Uint64()); suits(place) {
				return place
			}
		}
		return fallback
	}
	sees := func(a, b geom.Vec3) bool { return r.InSight(a.Up(eye), b.Up(eye)) }
	waypoints := make([][]geom.Vec3, players)
	for i := range waypoints {
		home := graph.Place(random.Uint64())
		if other := waypoints[partnerOf(sim.BodyID(i), players)]; other != nil {
			home = find(other[0], func(p geom.Vec3) bool {
				return p.Dist(other[0]) >= nearest && p.Dist(other[0]) <= furthest && sees(p, other[0])
			})
		}
		waypoints[i] = []geom.Vec3{home}
	}
	for i := range waypoints {
		home := waypoints[i][0]
		across := waypoints[partnerOf(sim.BodyID(i), players)][0]
		for range each - 1 {
			waypoints[i] = append(waypoints[i], find(home, func(p geom.Vec3) bool { return p.Dist(home) <= roam && sees(p, home) && sees(p, across) }))
		}
	}
	return waypoints
}

// playback is a room that an input log is being played to.
type playback struct {
	*room.Room
	conns []*room.Conn
	peers []playerPeer
	out   sentTotals
}

// start returns a fresh room that has been through the log's lead.
func (t *inputLog) start(hooks room.Hooks) (*playback, error) {
	cfg := t.cfg
	cfg.Hooks = hooks
	r, err := room.New(cfg)
	if err != nil {
		return nil, err
	}
	p := &playback{Room: r, peers: make([]playerPeer, t.players)}
	for i := range p.peers {
		p.peers[i].out = &p.out
		p.conns = append(p.conns, r.Connect(&p.peers[i]))
		p.conns[i].Measure(scriptedRTT, 0)
	}
	for i := range t.warmUpSteps {
		p.deliver(&t.steps[i])
		p.Tick()
	}
	return p, nil
}

func (p *playback) deliver(s *tickInput) {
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

// messageCount counts messages and their bytes.
type messageCount struct{ count, bytes int }

func (t *messageCount) add(payload []byte) { t.count, t.bytes = t.count+1, t.bytes+len(payload) }

func (t *messageCount) mean() float64 { return float64(t.bytes) / float64(cmp.Or(t.count, 1)) }

// sentTotals is what a room has sent to all its players.
type sentTotals struct{ datagrams, events messageCount }

// playerPeer is one player's end of its connection.
type playerPeer struct {
	out     *sentTotals
	receive func(datagram []byte) // or nil
}

func (e *playerPeer) SendDatagram(payload []byte) bool {
	e.out.datagrams.add(payload)
	if e.receive != nil {
		e.receive(payload)
	}
	return true
}

func (e *playerPeer) SendEvent(payload []byte) { e.out.events.add(payload) }

func (e *playerPeer) Close() {}
