package match

import (
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
)

// This file decides what those see who have no living body: spectators, and dead players who follow a teammate.

const (
	// SwitchInterval is the least time between two players whom a client follows, where that changes what it is sent.
	SwitchInterval = 2 * time.Second
	// deadPatience is for how long a spectator stays with a dead player while another lives.
	deadPatience = 6 * time.Second
)

// Spectating is what a match's spectators are shown.
type Spectating struct {
	Whole bool     // every body, in place of what one player sees
	Delay sim.Tick // after which, or 0; only with Whole
}

// follower is whom a seat follows, and whom it would like to.
type follower struct {
	message.Following
	told       message.Following
	wish       sim.BodyID
	wishing    bool
	nextSwitch sim.Tick // the first in which a wish is granted
}

// openFollower gives a new player or spectator what it is shown at first.
func (m *Match) openFollower(p *Player) {
	p.follower = follower{Following: message.Following{Player: sim.Nobody}, told: message.Following{Player: sim.Nobody}}
	if p.Spectator && (m.Culls() || m.cfg.Spectating.Delay > 0) {
		p.follower.Whole = m.cfg.Spectating.Whole
		p.follower.Delay = m.cfg.Spectating.Delay
	}
	if p.follower.Whole {
		p.Relevance.Unseen = sim.BodySet{}
	}
	m.late.Put(p.Body, p.follower.Delay > 0)
}

// Following returns what a player or spectator is shown.
func (p *Player) Following() message.Following { return p.follower.Following }

// Delayed returns the spectators who watch late. No event of the present is for them.
func (m *Match) Delayed() sim.BodySet { return m.late.And(m.seated) }

// SpectatorDelay returns by how many ticks those are late, or 0 in a match that has none.
func (m *Match) SpectatorDelay() sim.Tick { return m.cfg.Spectating.Delay }

// ShowAll lets one spectator see the whole match live, or ends that. It then follows a player, since no client's time runs backwards.
func (m *Match) ShowAll(spectator sim.BodyID, on bool) {
	if !m.seated.Has(spectator) || !m.Player(spectator).Spectator {
		return
	}
	m.Player(spectator).shownAll = on
	f := &m.Player(spectator).follower
	switch {
	case on:
		f.Whole = true
		f.Delay = 0
	case f.Delay == 0:
		f.Whole = false
	}
}

// Viewpoint returns the body whose sight and hearing a seat has: its own, or that of the player whom it follows.
func (m *Match) Viewpoint(seat sim.BodyID) sim.BodyID {
	const longestChain = 2 // from a spectator to a dead player, and on to a living one
	for range longestChain {
		if !m.seated.Has(seat) || m.World.Alive().Has(seat) || !m.players.Has(m.Player(seat).follower.Player) {
			break
		}
		seat = m.Player(seat).follower.Player
	}
	return seat
}

// SeesAll reports whether sight withholds nothing from a seat.
func (m *Match) SeesAll(seat sim.BodyID) bool {
	return !m.Culls() || m.seated.Has(seat) && m.Player(seat).follower.Whole
}

// seatSees is [Match.SeesPoint] for any seat, whether it plays or follows.
func (m *Match) seatSees(seat sim.BodyID, p geom.Vec3) bool {
	return m.SeesAll(seat) || m.SeesPoint(m.Viewpoint(seat), p)
}

// seatFirstSees is [Match.FirstSeen] likewise.
func (m *Match) seatFirstSees(seat sim.BodyID, way geom.Segment) (share float64, seen bool) {
	if m.SeesAll(seat) {
		return 0, true
	}
	return m.FirstSeen(m.Viewpoint(seat), way)
}

// RequestFollow takes in a client's wish. It is granted with a later frame, unless another has replaced it by then.
func (m *Match) RequestFollow(p *Player, wish *message.Follow) {
	f := &p.follower
	allowed := m.mayFollow(p)
	from := f.Player
	if f.wishing {
		from = f.wish
	}
	chosen := wish.Player
	switch wish.Step {
	case message.FollowNamed:
	case message.FollowNext:
		chosen = nextIn(m.livingIfAny(allowed), from, 1)
	case message.FollowPrevious:
		chosen = nextIn(m.livingIfAny(allowed), from, MaxPlayers-1)
	default:
		return
	}
	if allowed.Has(chosen) || chosen == sim.Nobody && !m.mustFollow(p) {
		f.wish = chosen
		f.wishing = true
	}
}

// nextIn returns the first player of a set that is some steps round from an id, or sim.Nobody.
func nextIn(players sim.BodySet, from sim.BodyID, step int) sim.BodyID {
	at := int(from)
	if from == sim.Nobody {
		at = (MaxPlayers - step) % MaxPlayers
	}
	for range MaxPlayers {
		at = (at + step) % MaxPlayers
		if players.Has(sim.BodyID(at)) {
			return sim.BodyID(at)
		}
	}
	return sim.Nobody
}

// mayFollow returns the players whom a seat may follow now.
func (m *Match) mayFollow(p *Player) (allowed sim.BodySet) {
	if m.World.Alive().Has(p.Body) {
		return allowed
	}
	for id := range m.players.Without(p.hiddenByRules).All() {
		team := m.units[id].Team
		if p.Spectator {
			allowed.Put(id, p.GivenTeam == sim.NoTeam || p.GivenTeam == team)
		} else {
			allowed.Put(id, p.Team.Allied(team) && m.World.Alive().Has(id))
		}
	}
	return allowed
}

// mustFollow reports whether a seat would see nothing if it followed nobody.
func (m *Match) mustFollow(p *Player) bool { return p.Spectator && !m.SeesAll(p.Body) }

func (m *Match) livingIfAny(players sim.BodySet) sim.BodySet {
	if living := players.And(m.World.Alive()); living != (sim.BodySet{}) {
		return living
	}
	return players
}

// firstChoice returns the player of a set who has been there longest, and lives if any does, or sim.Nobody.
// A spectator who joins again and again thus learns nothing more.
func (m *Match) firstChoice(players sim.BodySet) sim.BodyID {
	chosen := sim.Nobody
	for id := range m.livingIfAny(players).All() {
		if chosen == sim.Nobody || m.Player(id).serial < m.Player(chosen).serial {
			chosen = id
		}
	}
	return chosen
}

// updateFollowers settles whom each seat follows, and gives it that player's relevance.
func (m *Match) updateFollowers() {
	// Players come first, since a spectator may follow one who follows another.
	for _, seats := range [...]sim.BodySet{m.players, m.seated.Without(m.players)} {
		for id := range seats.All() {
			p := m.Player(id)
			f := &p.follower
			if !p.Spectator && !f.wishing && f.Player == sim.Nobody && f.told == f.Following {
				continue
			}
			m.chooseFollowed(p)
			m.shareRelevance(p)
			m.tellFollowing(p)
		}
	}
}

func (m *Match) chooseFollowed(p *Player) {
	f := &p.follower
	allowed := m.mayFollow(p)
	maySwitch := m.now >= f.nextSwitch || m.SeesAll(p.Body)
	lost := f.Player != sim.Nobody && !allowed.Has(f.Player)
	chosen := f.Player
	switch {
	case f.wishing && (maySwitch || lost || f.wish == sim.Nobody) && (f.wish == sim.Nobody || allowed.Has(f.wish)):
		chosen = f.wish
		f.wishing = false
	case lost:
		chosen = m.firstChoice(allowed)
	case !m.mustFollow(p):
	case f.Player == sim.Nobody || maySwitch && m.longDead(f.Player) && allowed.And(m.World.Alive()) != (sim.BodySet{}):
		chosen = m.firstChoice(allowed)
	}
	f.wishing = f.wishing && allowed.Has(f.wish)
	if chosen != f.Player && chosen != sim.Nobody {
		f.nextSwitch = m.now + m.Rate().Ticks(SwitchInterval)
	}
	f.Player = chosen
}

// longDead reports whether a player has been without a living body for longer than a respawn takes.
func (m *Match) longDead(id sim.BodyID) bool {
	died := m.units[id].Died
	return !m.World.Alive().Has(id) && (died == 0 || m.now-died > m.Rate().Ticks(deadPatience))
}

// shareRelevance gives a seat what the player whom it follows sees. What the rules have said of the seat itself still holds.
func (m *Match) shareRelevance(p *Player) {
	r := &p.Relevance
	r.Hidden = p.hiddenByRules
	switch {
	case m.SeesAll(p.Body):
		r.Unseen = sim.BodySet{}
	case p.follower.Player != sim.Nobody:
		followed := &m.Player(p.follower.Player).Relevance
		r.Unseen = followed.Unseen.Without(p.revealed)
		r.Hidden = r.Hidden.Or(followed.Hidden)
		r.Unseen.Put(p.Body, false)
		r.Hidden.Put(p.Body, false)
	}
}

// shareHidden hides a body at once from those who see through the eyes of a player from whom the rules hide it.
func (m *Match) shareHidden(body sim.BodyID) {
	for id := range m.seated.Without(m.World.Alive()).All() {
		p := m.Player(id)
		if id == body || !m.players.Has(p.follower.Player) || m.SeesAll(id) {
			continue
		}
		if m.Player(p.follower.Player).hiddenByRules.Or(m.Player(m.Viewpoint(id)).hiddenByRules).Has(body) {
			p.Relevance.Hidden.Put(body, true)
		}
	}
}

// tellFollowing tells a client what it is shown, if that has changed.
func (m *Match) tellFollowing(p *Player) {
	f := &p.follower
	if f.Delay == 0 && m.late.Has(p.Body) {
		m.late.Put(p.Body, false)
		m.emit(CaughtUp{p})
		m.ShowProjectiles(p)
	}
	if f.told != f.Following {
		f.told = f.Following
		m.reply(p, &f.told)
	}
}

// repeatFollowing has a player's new connection told what it is shown.
func (p *Player) repeatFollowing() { p.follower.told = message.Following{Player: sim.Nobody} }

// CaughtUp is an [Event]: a spectator who has watched late now watches live.
type CaughtUp struct{ Player *Player }

func (CaughtUp) event() {}

// FreeSpectatorID is FreeID for a spectator. One who watches late gets the highest, which no player of the past is likely to have had.
func (m *Match) FreeSpectatorID() sim.BodyID {
	if m.cfg.Spectating.Delay == 0 {
		return m.FreeID()
	}
	id := sim.BodyID(m.Seats() - 1)
	for m.seated.Has(id) {
		id--
	}
	return id
}
