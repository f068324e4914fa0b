package match

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
)

// Event is something that has happened in a match. It is one of the types in this file.
type Event interface{ event() }

type (
	// Notice is a message for some of those who are seated.
	Notice struct {
		Audience sim.BodySet
		Message  message.Event
		// Repeat says that another Notice tells the same with more detail.
		Repeat bool
		Met    sim.BodySet // the bodies on which a hitscan shot's tracers end
	}
	// Reply is a message that concerns one player alone, such as the ack of its shot.
	Reply struct {
		To      *Player
		Message message.Event
	}
	// Damaged is a loss of health. If it is fatal, a Notice of the kill follows.
	Damaged struct {
		message.Hit
		Audience sim.BodySet
		Side     message.Side // that it came from, which only the victim is told
		Friendly bool
		Shot     int64 // as its client numbered it, or 0
		Blast    bool
		Point    geom.Vec3 // the centre of the blast, or else the victim's position
		Part     string    // as a claim named it, or else empty
	}

	// Joined is a player or spectator who has taken a seat. The rules hear of it next.
	Joined struct{ Player *Player }
	// Left is one who has gone. The rules hear of it next.
	Left struct{ Player *Player }

	// RoundBegan follows NextRound.
	RoundBegan struct{}
	// Restarted follows NextMatch, before its first round begins.
	Restarted struct{}
	// Began comes at the end of that tick, after the last verdicts of the match before.
	Began struct{}

	// Judged is the verdict on a shot or a claim.
	Judged struct{ Verdict *verdict.Verdict }
	// FrameRecorded is a frame that has entered history.
	FrameRecorded struct{ Frame *history.Frame }
	// Failed is a call of the rules, or a mover's step, that was refused.
	Failed struct{ Err error }
)

func (*Notice) event()       {}
func (*Reply) event()        {}
func (*Damaged) event()      {}
func (Joined) event()        {}
func (Left) event()          {}
func (RoundBegan) event()    {}
func (Restarted) event()     {}
func (Began) event()         {}
func (Judged) event()        {}
func (FrameRecorded) event() {}
func (Failed) event()        {}

// outbox is the memory of the frequent events and messages, so that emitting one allocates nothing.
type outbox struct {
	notice  Notice
	reply   Reply
	damaged Damaged

	ack       message.FireAck
	beam      message.Beam
	course    message.Course
	custom    message.Custom
	heal      message.Heal
	entityHit message.EntityHit
	pickup    message.Pickup
	fired     message.Fired
	kill      message.Kill
	landed    message.Landed
	scores    message.Scores
	sound     message.Sound
	spawn     message.Spawn
	state     message.State

	unseenFired message.Fired
}

func (m *Match) emit(event Event) { m.cfg.Listen(event) }

func (m *Match) notify(audience sim.BodySet, msg message.Event) {
	m.outbox.notice = Notice{Audience: audience.And(m.seated), Message: msg}
	m.emit(&m.outbox.notice)
}

// repeat is notify for a message that another tells with more detail.
func (m *Match) repeat(audience sim.BodySet, msg message.Event) {
	m.outbox.notice = Notice{Audience: audience.And(m.seated), Message: msg, Repeat: true}
	m.emit(&m.outbox.notice)
}

func (m *Match) reply(to *Player, msg message.Event) {
	m.outbox.reply = Reply{To: to, Message: msg}
	m.emit(&m.outbox.reply)
}
