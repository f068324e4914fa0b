package core

import (
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// Unsettled returns how many shots are waiting for their acks.
func (c *Client) Unsettled() int { return len(c.shots.unacked) }

// maxUnackedShots is how many shots may wait for their acks. Then the gun waits too.
const maxUnackedShots = 128

// shotTracker sees to it that each shot reaches the server, and pairs it with its ack.
type shotTracker struct {
	lastID    weapons.ShotID
	unacked   []trackedShot // oldest first
	lastFired message.Fired // the last of the client's own, which its ack follows
}

type trackedShot struct {
	Shot
	request   message.Fire
	tick      sim.Tick
	delivered bool // the server has it, or the stream does
}

// appendRequests appends the requests that an upd must carry beside its inputs, the
// last of which is for newest.
func (l *shotTracker) appendRequests(dst []message.Fire, newest sim.Tick) []message.Fire {
	for i := range l.unacked {
		if e := &l.unacked[i]; !e.delivered && e.tick <= newest {
			dst = append(dst, e.request)
		}
	}
	return dst
}

// markDelivered notes that the server has the inputs up to a tick, and so their shots.
func (l *shotTracker) markDelivered(tick sim.Tick) {
	for i := range l.unacked {
		l.unacked[i].delivered = l.unacked[i].delivered || l.unacked[i].tick <= tick
	}
}

// resendReliably moves to the stream the requests that an upd no longer carries: those
// of inputs before oldest, and those that there is no room for.
func (l *shotTracker) resendReliably(oldest sim.Tick, peer Peer) {
	waiting := 0
	for i := range l.unacked {
		if !l.unacked[i].delivered {
			waiting++
		}
	}
	for i := range l.unacked {
		if e := &l.unacked[i]; !e.delivered && (e.tick < oldest || waiting > wire.MaxUpdShots) {
			peer.SendEvent(wire.AppendEvent(nil, &e.request))
			e.delivered = true
			waiting--
		}
	}
}

// claimed reports whether a shot that is still open is one that the client claims for.
func (l *shotTracker) claimed(shot message.ShotRef) bool {
	return !shot.Held && slices.ContainsFunc(l.unacked, func(e trackedShot) bool { return e.ID == shot.Shot && e.Claimed })
}

func (l *shotTracker) settle(ack *message.FireAck) Shot {
	shot := Shot{ID: ack.Shot, Predicted: weapons.Impact{Target: sim.Nobody}}
	if i := slices.IndexFunc(l.unacked, func(e trackedShot) bool { return e.ID == ack.Shot }); i >= 0 && !ack.Held {
		shot = l.unacked[i].Shot
		l.unacked = slices.Delete(l.unacked, i, i+1)
	}
	shot.Ack = *ack
	if l.lastFired.Shot == ack.Shot && l.lastFired.Held == ack.Held {
		shot.Bullets = l.lastFired.Bullets
		l.lastFired.Bullets = nil
	}
	return shot
}
