package claims

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

const (
	// maxShots is how many of a player's shots are kept for their claims. One more pushes
	// out the oldest. It has room for all that can be in the air, and as many that have landed.
	maxShots = 2 * weapons.MaxInFlight
	// maxWait is how long a claim waits for its shot, which travels apart.
	maxWait = 2 * time.Second
	// maxWaiting is how many of a player's claims wait at once. One more is refused.
	maxWaiting = 512
)

// Log is what a room keeps of one player's shots and claims. The zero value is empty.
// Its shots point to it, so it must not move.
type Log struct {
	Tally Tally

	shots   []*Shot // oldest first
	earlier []*Shot // of rounds that are over
	settled []settledClaim
	waiting []waitingClaim
}

type settledClaim struct {
	shot   int64
	bullet uint8
	target sim.BodyID
	until  sim.Tick
}

type waitingClaim struct {
	message.Claim
	until sim.Tick
}

// Find returns the latest shot of this round that has a number, or nil.
func (l *Log) Find(number int64) *Shot {
	for _, shot := range slices.Backward(l.shots) {
		if shot.verdict.Shot == number {
			return shot
		}
	}
	return nil
}

// EndRound sets the shots so far aside: no claim can settle by them.
func (l *Log) EndRound() {
	l.earlier = append(l.earlier, l.shots...)
	l.shots = nil
}

// fromEarlierRound reports whether a shot was fired in a round that is over.
func (l *Log) fromEarlierRound(number int64) bool {
	return slices.ContainsFunc(l.earlier, func(shot *Shot) bool { return shot.verdict.Shot == number })
}

// AddShot keeps a shot for its claims. Its bullets fly for some ticks.
// [Shot.Accept] or [Shot.Refuse] follows.
func (j *Judge) AddShot(log *Log, rec *verdict.Record, flight sim.Tick) *Shot {
	if len(log.shots) == maxShots {
		log.shots = slices.Delete(log.shots, 0, 1)
	}
	shot := &Shot{judge: j, log: log, verdict: rec.Verdict, strict: j.Strict(), until: j.now() + flight + j.memory}
	log.shots = append(log.shots, shot)
	return shot
}

// Enqueue keeps a claim until its shot has been judged. It reports false if too many wait.
func (j *Judge) Enqueue(log *Log, claim *message.Claim) bool {
	if len(log.waiting) >= maxWaiting {
		return false
	}
	log.waiting = append(log.waiting, waitingClaim{Claim: *claim, until: j.now() + j.rate().Ticks(maxWait)})
	return true
}

// TakeReady takes out the claims whose shots are judged, or that have waited long enough, and
// calls decide for each.
func (j *Judge) TakeReady(log *Log, judged func(weapons.ShotID) bool, decide func(Claim)) {
	log.waiting = slices.DeleteFunc(log.waiting, func(w waitingClaim) bool {
		ready := judged(w.Shot) || j.now() >= w.until
		if ready {
			decide(j.appraise(log, &w.Claim))
		}
		return ready
	})
}

// Expire forgets what is too old for any claim, and counts the hits that none has come for.
func (j *Judge) Expire(log *Log) {
	now := j.now()
	log.shots = slices.DeleteFunc(log.shots, func(shot *Shot) bool {
		shot.countUnclaimed(now)
		return now >= shot.until
	})
	log.earlier = slices.DeleteFunc(log.earlier, func(shot *Shot) bool { return now >= shot.until })
	log.settled = slices.DeleteFunc(log.settled, func(s settledClaim) bool { return now >= s.until })
}
