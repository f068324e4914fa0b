package room

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// This file keeps a stall of the server from being blamed on its clients.

// recoveryTime is how long, besides round trips, a client's messages can show a
// stall: it must draw a frame, and its inputs then wait in the input buffer.
const recoveryTime = 200 * time.Millisecond

// Stall tells the room that its next tick starts late through its owner's fault. Call it
// before passing on the messages that have arrived meanwhile. lost is how many ticks
// the owner gives up rather than catch up with, or 0.
//
// Until each client has recovered, its verdicts are marked as stalled, and count in no
// figures. The inputs and shots of the lost ticks are dropped.
func (r *Room) Stall(lost sim.Tick) {
	r.lastLateTick = r.now + 1
	for id := range r.seated.Without(r.away).All() {
		p := r.units[id].player
		p.recovered = max(p.recovered, r.lastLateTick+r.recoveryTicks(p, lost))
		p.viewer.Trust(p.recovered)
		if lost > 0 {
			r.writeOff(p, lost)
		}
	}
	if lost > 0 {
		r.broadcast(r.seated, &message.Stall{Tick: r.lastLateTick, Lost: lost})
	}
}

// recoveryTicks returns for how long a player's messages can show a stall. Its client hears of
// the stall in one round trip. Lost ticks also spoil its prediction, which a second one corrects.
func (r *Room) recoveryTicks(p *player, lost sim.Tick) sim.Tick {
	trips := min(p.conn.rtt, r.cfg.Game.MaxRewind)
	if lost > 0 {
		trips *= 2
	}
	return r.Rate().Ticks(trips + recoveryTime)
}

// writeOff takes lost ticks out of a player's timeline. Its client has made inputs for
// them, so from now on a sequence number belongs to a tick that much earlier. The client
// sees that in its next snapshot, and the inputs that are under way stay in time.
func (r *Room) writeOff(p *player, lost sim.Tick) {
	p.arms.Shift(-lost.Time()) // its client's guns have waited through those ticks
	if r.legacy != nil {
		r.spareBacklog(&p.conn.legacy.shots, maxLegacyShots, lost)
		r.creditStall(p, lost)
		return
	}
	r.spareBacklog(&p.requests.rate, maxShotRate, lost)
	p.lostTicks += lost
	p.backlog.allow(lost, r.Rate())
	p.inputs.writeOff(r.lastLateTick, lost)
	for i := range p.requests.waiting {
		p.requests.waiting[i].tick -= lost
	}
	p.requests.waiting = slices.DeleteFunc(p.requests.waiting, func(s request) bool {
		if s.tick >= r.lastLateTick {
			return false
		}
		r.refuseShot(r.beginShot(&s), &s, weapons.Stalled)
		return true
	})
}

// recovering reports whether what a player sends may still show a stall.
func (r *Room) recovering(p *player) bool { return r.now < p.recovered }

// excuseRefusal returns the reason to give for refusing a shot. In a stall, all that depends
// on the timing of a client's messages is the server's fault.
func excuseRefusal(v *verdict.Verdict, why weapons.Result) weapons.Result {
	switch why {
	case weapons.Dead, weapons.Stale, weapons.Crowded, weapons.NoWeapon:
		return why
	}
	if v.Stalled && why.Refused() {
		return weapons.Stalled
	}
	return why
}

// excuseClamp is excuseRefusal for a change to a shot's view.
func excuseClamp(v *verdict.Verdict, why history.Clamp) history.Clamp {
	if v.Stalled && why != history.Unclamped {
		return history.ClampedStall
	}
	return why
}
