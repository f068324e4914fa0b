package match

import (
	"cmp"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/internal/claims"
	"github.com/hindsight/hindsight/server/internal/inputs"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// Player is a player or a spectator.
type Player struct {
	*Unit
	Profile
	Client
	Kills, Deaths int
	Relevance     Relevance

	serial        int64 // no other player of this match has it
	joined        sim.Tick
	follower      follower
	shownAll      bool                      // it is a spectator, and sees the whole match live by ShowAll
	hiddenByRules sim.BodySet               // from this player itself, and not from one whom it follows
	revealed      sim.BodySet               // to this player, by the rules
	sentBodies    history.Ring[sim.BodySet] // in each of its latest snapshots
	withheld      history.Ring[sim.BodySet] // from each of those
	looks         float64                   // the tests of bullets that are left of its share
	entityTurn    int                       // which of the entities that are withheld from it is looked for next
	entityPassDue sim.Tick                  // from which it may start again with the first
}

// Profile is who a player is.
type Profile struct {
	ID        string // what the admin routes and the report call it
	Name      string
	Spectator bool
	Bot       bool     // one of the server's own
	GivenTeam sim.Team // by its ticket, or as one of a party
	HeldTeam  sim.Team // on which its seat was held
}

// Client is the part of a player that starts afresh with each connection.
type Client struct {
	Link     *Link // its connection's, which keeps it up to date
	Inputs   *inputs.Client
	Claims   claims.Log
	Evidence bool // it has asked for that of its shots
	Killcam  bool // it gets killcams
	// KillcamEnds is the tick until which it waits for the killcam of its latest death, or watches that.
	KillcamEnds sim.Tick

	armed     sim.Tick // the first whose shots are fired
	recovered sim.Tick // the first in which it can no longer show a stall
}

// Link is what the transport has measured of a connection.
type Link struct {
	RTT  time.Duration
	Time history.Link // the round trip and its jitter, in ticks
}

// FreeID returns the lowest id that no player has. The match must not be full.
func (m *Match) FreeID() sim.BodyID {
	id := sim.BodyID(0)
	for m.seated.Has(id) {
		id++
	}
	return id
}

// NewPlayer returns a player who can be sent replies, but is not in the match until Join.
func (m *Match) NewPlayer(id sim.BodyID, profile Profile, link *Link) *Player {
	m.serials++
	p := &Player{Unit: m.resetUnit(id), Profile: profile, Client: m.newClient(link), serial: m.serials, joined: m.now}
	p.sentBodies = history.NewRing[sim.BodySet](m.History.Span())
	p.withheld = history.NewRing[sim.BodySet](m.History.Span())
	p.hiddenByRules = m.hiddenFromNewcomers
	p.Relevance.Hidden = m.hiddenFromNewcomers
	if m.Culls() {
		p.Relevance.Unseen = m.World.Present() // until it is known what it sees
	}
	m.openFollower(p)
	return p
}

func (m *Match) newClient(link *Link) Client {
	return Client{Link: link, Inputs: inputs.NewClient(m.Game, m.History)}
}

// Join puts a new player in the match.
func (m *Match) Join(p *Player) {
	m.notify(m.seated, p.Entry())
	p.player = p
	m.publishAll = true
	m.seated.Put(p.Body, true)
	m.players.Put(p.Body, !p.Spectator)
	m.addPlayerFields(p)
	m.SetTeam(p.Body, cmp.Or(p.GivenTeam, p.HeldTeam))
	m.emit(Joined{p})
	if !p.Spectator {
		m.cfg.Rules.Join(p.Body)
	}
}

// Reconnect gives a player a new client, which numbers its shots from 1 again and has seen no snapshot.
func (m *Match) Reconnect(p *Player, link *Link) {
	m.dropWaiting(p)
	last := p.Client
	p.Client = m.newClient(link)
	p.repeatFollowing()
	p.Inputs.Succeed(last.Inputs)
	p.Claims.Tally = last.Claims.Tally
	// Its lag is not known yet, so a shot at once could pick any moment that it has seen.
	p.armed = m.now + m.Rate().Ticks(m.Game.MaxRewind)
	m.publishAll = true
}

// Leave takes a player and its body out of the match.
func (m *Match) Leave(p *Player) {
	id := p.Body
	played := m.players.Has(id)
	m.dropWaiting(p)
	m.endStint(id, verdict.Left)
	m.dropCarried(id)
	m.World.Remove(id)
	m.seated.Put(id, false)
	if m.seated.Len() == 0 {
		m.flushVerdicts(true)
	}
	m.players.Put(id, false)
	m.loading.Put(id, false)
	m.releaseID(id)
	m.Judge.AddDeparted(p.Claims.Row(p.ID, p.Name))
	m.notify(m.seated, &message.Left{Player: id})

	m.leaving.Put(id, true)
	m.emit(Left{p})
	if played {
		m.exitVolumes(p.Unit, nil)
		m.tellDrops()
		m.cfg.Rules.Leave(id)
	}
	m.forgetBody(id)
	m.leaving.Put(id, false)
	// The unit keeps its last player, whom verdicts may still name, but not that one's connection.
	p.Client = Client{}
}

// dropWaiting gives the verdicts on the shots and claims that a connection which has ended left waiting.
func (m *Match) dropWaiting(p *Player) {
	for _, request := range p.Inputs.Waiting() {
		m.refuseRequest(&request, weapons.Stale)
	}
	m.Judge.TakeReady(&p.Claims, func(weapons.ShotID) bool { return true }, func(c claims.Claim) {
		m.DismissClaim(p, &c, message.RoundOver)
	})
}

// Entry returns the player's entry in the roster.
func (p *Player) Entry() *message.Joined {
	return &message.Joined{Player: p.Body, Name: p.Name, Kills: p.Kills, Deaths: p.Deaths, Team: p.Team, Spectator: p.Spectator, Bot: p.Bot}
}
