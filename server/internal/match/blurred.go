package match

import (
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// A projectile's path is known, so the exact tick of its launch or its end would be a point on that path.
// Where a withheld body is at that point, the event is held back, and sent with all others of its period.

// blurPeriod is how often those events are sent.
const blurPeriod = 200 * time.Millisecond

// blurredEvents are those that wait for the end of the running blurPeriod.
type blurredEvents struct {
	waiting []blurredEvent
	due     sim.Tick
}

// blurredEvent is a landing if that is Unseen, and else a sound.
type blurredEvent struct {
	audience sim.BodySet
	sound    message.Sound
	landed   message.Landed
}

func (m *Match) blurTime(event blurredEvent) {
	if !event.audience.Empty() {
		m.blurred.waiting = append(m.blurred.waiting, event)
	}
}

func (m *Match) sendBlurred() {
	b := &m.blurred
	if m.now < b.due {
		return
	}
	b.due = m.now + m.Rate().Ticks(blurPeriod)
	for i := range b.waiting {
		if event := &b.waiting[i]; event.landed.Unseen {
			event.landed.Tick = m.now
			m.repeat(event.audience, &event.landed)
		} else {
			m.sendSound(event.audience, &event.sound)
		}
	}
	b.waiting = b.waiting[:0]
}
