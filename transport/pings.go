package transport

import (
	"slices"
	"sync"
	"time"
)

const (
	pingPeriod = 50 * time.Millisecond
	// maxPings bounds those unanswered. Beyond it none is sent.
	maxPings = 64
	// maxQueueDelay is by how much a ping may outlast the path's own round trip
	// before datagrams count as stale. It is well above a link's usual jitter.
	maxQueueDelay = 100 * time.Millisecond
	// longUnread is after how long without reading the pings that are under way are void.
	// A peer's flood stops the reading only until the next tick.
	longUnread = time.Second
)

// A pingLog follows the pings on an ordered connection. A ping waits behind all
// that was sent before it, in our kernel, the network or the peer, so a late
// answer reveals a queue that no write would.
//
// A path that has grown longer looks the same at first. The two differ once
// datagrams are held back: a queue drains, so that each answer takes less time
// than the one before, and a path stays as long as it is.
type pingLog struct {
	mu          sync.Mutex
	unanswered  []time.Time // when each was sent, oldest first
	measured    bool
	rtt, jitter time.Duration // smoothed as in RFC 6298
	pathRTT     time.Duration // the round trip without a queue

	congestedSince time.Time     // since when datagrams are held back; zero if they are not
	drained        time.Duration // the round trip of the last ping sent since then, if any

	unreadSince time.Time // since when this end has not read, pongs included; zero while it does
}

// send notes a ping, or returns false if there are too many.
func (l *pingLog) send(now time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.unanswered) == maxPings {
		return false
	}
	l.unanswered = append(l.unanswered, now)
	return true
}

// answer notes a pong. It stands for earlier pings too, which a peer may skip.
func (l *pingLog) answer(sent, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	i := slices.IndexFunc(l.unanswered, sent.Equal)
	if i < 0 {
		return
	}
	l.unanswered = slices.Delete(l.unanswered, 0, i+1)
	sample := now.Sub(sent)
	if !l.measured {
		l.measured = true
		l.rtt = sample
		l.jitter = sample / 2
		l.pathRTT = sample
		return
	}
	l.jitter += ((sample - l.rtt).Abs() - l.jitter) / 4
	l.rtt += (sample - l.rtt) / 8
	l.pathRTT = min(l.pathRTT, l.rtt)

	switch {
	case l.congestedSince.IsZero():
	case sample <= l.pathRTT+maxQueueDelay/2: // the queue has drained
		l.congestedSince = time.Time{}
	case sent.Before(l.congestedSince): // it waited behind the queue, and says nothing new
	case l.drained > 0 && (sample-l.drained).Abs() < pingPeriod/2: // nothing drains: the path is longer
		l.congestedSince = time.Time{}
		l.rtt = sample
		l.pathRTT = sample
	default:
		l.drained = sample
	}
}

// congested reports whether a datagram sent now would arrive stale.
func (l *pingLog) congested(now time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.congestedSince.IsZero() && l.measured && l.overdue(now, l.pathRTT+maxQueueDelay) {
		l.congestedSince = now
		l.drained = 0
	}
	return !l.congestedSince.IsZero()
}

// forgetBefore forgets the pings from before a moment, which makes room for new ones.
func (l *pingLog) forgetBefore(before time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unanswered = slices.DeleteFunc(l.unanswered, func(sent time.Time) bool { return sent.Before(before) })
}

// stopReading notes that pongs wait behind an event which the owner has not polled.
func (l *pingLog) stopReading(now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unreadSince = now
}

// resumeReading ends that. After a long wait, the pings would measure only the wait.
func (l *pingLog) resumeReading(now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.longUnread(now) {
		l.unanswered = l.unanswered[:0]
	}
	l.unreadSince = time.Time{}
}

func (l *pingLog) longUnread(now time.Time) bool {
	return !l.unreadSince.IsZero() && now.Sub(l.unreadSince) > longUnread
}

// silent reports whether the peer has left a ping unanswered for too long.
func (l *pingLog) silent(now time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.overdue(now, idleTimeout) && !l.longUnread(now)
}

func (l *pingLog) roundTrip() (rtt, jitter time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.rtt, l.jitter
}

func (l *pingLog) overdue(now time.Time, limit time.Duration) bool {
	return len(l.unanswered) > 0 && now.Sub(l.unanswered[0]) > limit
}
