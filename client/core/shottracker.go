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

// shotTracker makes sure that each shot reaches the server, and pairs it with its ack.
type shotTracker struct {
	lastID    weapons.ShotID
	unacked   []trackedShot // oldest first
	lastFired message.Fired // the last of the client's own, which its ack follows
}

// trackedShot is a shot that waits for its ack.
type trackedShot struct {
	Shot
	request   message.Fire
	tick      sim.Tick // of the input that it belongs to
	delivered bool     // the server has the request, or it is on the reliable stream
}

// appendRequests appends the requests that an upd must carry beside its inputs, the
// last of which is for newest.
func (t *shotTracker) appendRequests(dst []message.Fire, newest sim.Tick) []message.Fire {
	for i := range t.unacked {
		if shot := &t.unacked[i]; !shot.delivered && shot.tick <= newest {
			dst = append(dst, shot.request)
		}
	}
	return dst
}

// markDelivered notes that the server has the inputs up to a tick, and so their shots.
func (t *shotTracker) markDelivered(tick sim.Tick) {
	for i := range t.unacked {
		if shot := &t.unacked[i]; shot.tick <= tick {
			shot.delivered = true
		}
	}
}

// undelivered counts the shots that were fired up to the tick of a snapshot, and that the server
// did not have by then. It takes their rounds when they arrive, so the snapshot still has those.
func (t *shotTracker) undelivered(tick sim.Tick, self *wire.Self) (counts shotCounts) {
	for i := range t.unacked {
		shot := &t.unacked[i]
		request := &shot.request
		firedIn := (message.FiredAt(shot.tick, request.Moment) + request.Delay).Tick() + 1
		if !shot.delivered && firedIn <= tick && request.Life == self.Life && request.Round == self.Round {
			counts[request.Slot]++
		}
	}
	return counts
}

// resendReliably moves to the stream the requests that an upd no longer carries: those
// of inputs before oldest, and those that there is no room for.
func (t *shotTracker) resendReliably(oldest sim.Tick, peer Peer) {
	waiting := 0
	for i := range t.unacked {
		if !t.unacked[i].delivered {
			waiting++
		}
	}
	for i := range t.unacked {
		if shot := &t.unacked[i]; !shot.delivered && (shot.tick < oldest || waiting > wire.MaxUpdShots) {
			peer.SendEvent(wire.AppendEvent(nil, &shot.request))
			shot.delivered = true
			waiting--
		}
	}
}

// claimed reports whether a shot that waits for its ack is one that the client claims for.
func (t *shotTracker) claimed(ref message.ShotRef) bool {
	return !ref.Held && slices.ContainsFunc(t.unacked, func(shot trackedShot) bool { return shot.ID == ref.Shot && shot.Claimed })
}

// settle stops tracking the shot that an ack answers, and returns it with the ack. The server
// numbers the shots of a held fire button itself, so those match no request.
func (t *shotTracker) settle(ack *message.FireAck) Shot {
	shot := Shot{ID: ack.Shot, Predicted: weapons.Impact{Target: sim.Nobody}}
	i := slices.IndexFunc(t.unacked, func(tracked trackedShot) bool { return tracked.ID == ack.Shot })
	if i >= 0 && !ack.Held {
		shot = t.unacked[i].Shot
		t.unacked = slices.Delete(t.unacked, i, i+1)
	}
	shot.Ack = *ack
	if t.lastFired.Shot == ack.Shot && t.lastFired.Held == ack.Held {
		shot.Bullets = t.lastFired.Bullets
		t.lastFired.Bullets = nil
	}
	return shot
}
