package room

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// Away returns the players and spectators whose seats are being held for them. Their
// bodies stand still, and can be hurt.
func (r *Room) Away() sim.BodySet { return r.away }

// newToken returns a secret for a seat. Nobody can work out another from it.
func (r *Room) newToken() string {
	r.tokens++
	sum := sha256.Sum256(fmt.Appendf(nil, "resume %d %x", r.tokens, r.cfg.Secret))
	return fmt.Sprintf("%x", sum[:16])
}

// seatOf returns the player whose token that is, or nil.
func (r *Room) seatOf(token string) *player {
	for id := range r.seated.All() {
		if p := r.units[id].player; token != "" && subtle.ConstantTimeCompare([]byte(token), []byte(p.token)) == 1 {
			return p
		}
	}
	return nil
}

// holdSeat keeps the seat of a player whose connection has ended without a goodbye.
func (r *Room) holdSeat(p *player) {
	p.heldUntil = r.now + r.Rate().Ticks(r.cfg.Resume)
	r.away.Put(p.id, true)
	p.inputs.reset(p.inputs.current.Neutral())
}

// longestHeld returns the seat that has been held for longest for somebody without a
// pass, or nil. Such a one could otherwise hold every seat by coming and going.
func (r *Room) longestHeld() (oldest *player) {
	for id := range r.away.All() {
		if p := r.units[id].player; p.pass.ID == "" && (oldest == nil || p.heldUntil < oldest.heldUntil) {
			oldest = p
		}
	}
	return oldest
}

// sweepSeats gives up the seats that have been held for long enough.
func (r *Room) sweepSeats() {
	for id := range r.away.All() {
		if p := r.units[id].player; r.away.Has(id) && r.now > p.heldUntil {
			r.leave(p)
		}
	}
}

// resume gives a seat to a new connection. The old one may not be known to be dead yet.
func (r *Room) resume(p *player, c *Conn, hello *message.Hello) {
	p.conn.goodbye(message.Replaced, replacedText)
	p.conn.hangUp()
	r.dropRequests(p)
	r.away.Put(p.id, false)

	// The new client numbers its shots from 1 again, and has seen no snapshot.
	was := p.session
	p.session = r.newSession(c)
	p.docket.tally, p.inputs.current.Input, c.player, r.refresh = was.docket.tally, was.inputs.current.Neutral(), p, true
	p.customs = was.customs
	p.speech = was.speech
	p.requests.rate = was.requests.rate
	p.requests.punctualUntil = was.requests.punctualUntil
	// Its lag is not known yet, so a shot at once could pick any moment that it has seen.
	p.armed = r.now + r.Rate().Ticks(r.cfg.Game.MaxRewind)
	r.welcome(p, hello, true)
	if status := r.world.Status(p.id); r.world.Alive().Has(p.id) {
		c.send(&message.Spawn{Tick: p.born, Body: p.id, Life: status.Life, Yaw: r.world.Body(p.id).Aim.Yaw})
	}
	if hook := r.cfg.Hooks.Resumed; hook != nil {
		hook(c)
	}
}
