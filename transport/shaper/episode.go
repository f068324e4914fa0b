package shaper

import (
	"cmp"
	"math/rand/v2"
	"time"

	"github.com/hindsight/hindsight/transport/link"
)

// An episode is one stall, one filling and draining of a queue, or one stay on the longer route.
//
// Time is cut into equal periods, and each has one episode at a random place. That place depends only on
// the seed and the period's number, so the two directions of a path agree on it without sharing any state.
type episode struct{ start, end time.Duration }

// Each kind of episode draws its own random numbers.
const (
	stallEpisodes = iota + 1
	queueEpisodes
	rerouteEpisodes
)

// episodeNear returns the episode of the period that now is in. Its length is from least to most, and at most the period.
func episodeNear(now time.Duration, seed, kind uint64, period, least, most time.Duration) episode {
	const oddMultiplier = 0x9e3779b97f4a7c15 // spreads neighbouring seeds apart

	number := now / period
	var random rand.PCG
	random.Seed(seed*oddMultiplier+kind, uint64(number)*oddMultiplier)
	upTo := func(limit time.Duration) time.Duration {
		return time.Duration(random.Uint64() % uint64(max(limit, 0)+1))
	}
	length := min(least+upTo(most-least), period)
	start := number*period + upTo(period-length)
	return episode{start, start + length}
}

func (e episode) contains(now time.Duration) bool { return e.start <= now && now < e.end }

// afterStall returns when a packet that is due at a time gets through.
func afterStall(c *link.Conditions, due time.Duration) time.Duration {
	s := c.Stall
	if max(s.Min, s.Max) <= 0 {
		return due
	}
	period := cmp.Or(max(s.Every, 0), link.DefaultStallEvery)
	if stall := episodeNear(due, c.Seed, stallEpisodes, period, max(s.Min, 0), s.Max); stall.contains(due) {
		return stall.end
	}
	return due
}

// queueDelay returns what the queue adds to the round trip now.
func queueDelay(c *link.Conditions, now time.Duration) time.Duration {
	q := c.Queue
	if q.Delay <= 0 {
		return 0
	}
	period := max(cmp.Or(max(q.Every, 0), link.DefaultQueueEvery), 4*q.Delay)
	busy := episodeNear(now, c.Seed, queueEpisodes, period, period/2, period/2)
	if !busy.contains(now) {
		return 0
	}
	filled := 3 * float64(now-busy.start) / float64(period)
	undrained := 6 * float64(busy.end-now) / float64(period)
	return time.Duration(min(filled, undrained) * float64(q.Delay))
}

// rerouteDelay returns what the route adds to the round trip now.
func rerouteDelay(c *link.Conditions, now time.Duration) time.Duration {
	r := c.Reroute
	if r.Delay <= 0 {
		return 0
	}
	stay := cmp.Or(max(r.Every, 0), link.DefaultRerouteEvery)
	if episodeNear(now, c.Seed, rerouteEpisodes, 2*stay, stay, stay).contains(now) {
		return r.Delay
	}
	return 0
}
