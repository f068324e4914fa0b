package room

import (
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// switchGrace is how long after a switch to the server a binary client's shot can
// still have been fired under the judge before.
const switchGrace = 2 * time.Second

// judgeState is who judges a room.
type judgeState struct {
	judge message.Judge
	// A shot that its client will claim for falls under lastDeferring, until the grace ends.
	lastDeferring message.Judge
	graceEnd      sim.Tick
}

// Judge returns who decides hits.
func (r *Room) Judge() message.Judge { return r.bench.judge }

// SetJudge changes who decides hits, and tells everyone. A shot that is already
// fired stays with its judge. A switch to the shadow judge starts a new [Report].
// It panics if there is no such judge.
func (r *Room) SetJudge(judge message.Judge) {
	if judge > message.ShadowJudge {
		panic("room: the judge is server, client or shadow")
	}
	b := &r.bench
	if judge == b.judge {
		return
	}
	if judge == message.ServerJudge {
		b.lastDeferring = b.judge
		b.graceEnd = r.now + r.Rate().Ticks(switchGrace)
	}
	b.judge = judge
	if judge == message.ShadowJudge {
		r.clearReport()
	}
	r.broadcast(r.seated, r.judging())
}

func (r *Room) judging() *message.Judging {
	if r.bench.judge == message.ServerJudge {
		return &message.Judging{}
	}
	return &message.Judging{Judge: r.bench.judge, Seed: r.seed}
}

// judgeOf returns the judge of a binary client's shot. The client says which it
// fired under, since news of a switch takes a while to reach it.
func (r *Room) judgeOf(s *request) message.Judge {
	switch b := &r.bench; {
	case !s.Claims:
		return message.ServerJudge
	case b.judge == message.ServerJudge && r.now < b.graceEnd:
		return b.lastDeferring
	default:
		return b.judge
	}
}

// strict reports whether claims are held to shots, and reported poses to speeds.
func (r *Room) strict() bool {
	return r.legacy == nil || r.cfg.Claims.Strict || r.bench.judge == message.ServerJudge
}
