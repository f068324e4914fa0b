package native

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/server/internal/killcam"
	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/server/internal/seats"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

const (
	// killcamRowRate is how many rows of killcams a room writes in a second. It makes one killcam at a time, over a few ticks,
	// so that a blast that kills many stalls nothing.
	killcamRowRate = 48 << 10
	// killcamPartRate is how many datagrams of a killcam a client is sent in a second.
	killcamPartRate = 64
	// killcamTimeout is for how long after its kill a killcam is sent.
	killcamTimeout = 3 * time.Second
	// ackDelay is how much longer than a round trip the ack of a part may take: a client reads it with its next frame.
	ackDelay = 50 * time.Millisecond
)

// killcams are those of a room.
type killcams struct {
	length   time.Duration     // 0 in a game that has none
	recorder *killcam.Recorder // nil until a client has asked for them
	senders  [match.MaxPlayers]*killcamSender
	busy     sim.BodySet // the seats whose senders have a kill
}

// killcamSender gets one connection's latest killcam across.
type killcamSender struct {
	kill    *killcam.Kill
	draft   *killcam.Draft // nil until its turn has come
	encoded []byte         // nil until it is made
	number  uint8
	acked   uint32
	due     [wire.MaxKillcamParts]sim.Tick // from which each part may be sent, or sent again
}

// grantKillcams reports whether a seat's new connection gets killcams, and prepares for that.
func (d *Dialect) grantKillcams(seat *seats.Seat, asked bool) bool {
	k := &d.killcams
	k.forget(seat.Body)
	seat.KillcamEnds = 0
	seat.Killcam = asked && k.length > 0 && !seat.Spectator
	if !seat.Killcam {
		return false
	}
	if k.recorder == nil {
		k.recorder = killcam.NewRecorder(d.match, k.length)
	}
	k.senders[seat.Body] = &killcamSender{}
	return true
}

func (k *killcams) forget(id sim.BodyID) {
	k.senders[id] = nil
	k.busy.Put(id, false)
}

// noteKill takes down a kill, in place of any earlier one of its victim's.
func (k *killcams) noteKill(e *match.Fatal) {
	id := e.Victim.Body
	s := k.senders[id]
	*s = killcamSender{kill: k.recorder.Note(e), number: s.number}
	k.busy.Put(id, s.kill != nil)
	e.Victim.KillcamEnds = 0
	if s.kill != nil {
		e.Victim.KillcamEnds = math.MaxInt64 // until it has arrived, or is given up
	}
}

// finish ends the sending of a seat's killcam, which its client watches until a tick.
func (k *killcams) finish(seat *seats.Seat, ends sim.Tick) {
	s := k.senders[seat.Body]
	*s = killcamSender{number: s.number}
	k.busy.Put(seat.Body, false)
	seat.KillcamEnds = ends
}

// sendKillcams goes on making the killcam whose turn it is, and sends each victim some parts of its own.
func (d *Dialect) sendKillcams() {
	m := d.match
	k := &d.killcams
	next := sim.Nobody
	for id := range k.busy.All() {
		s := k.senders[id]
		seat := d.seats.Seat(id)
		switch {
		case !d.wantsKillcam(seat, s):
			k.finish(seat, 0)
		case s.encoded == nil:
			if next == sim.Nobody || s.kill.Tick < k.senders[next].kill.Tick {
				next = id
			}
		case !d.sendParts(seat, s):
			// The client began half a round trip ago, and hears of a respawn after another half.
			plays := m.Rate().Duration(s.draft.Length) + message.KillcamHold - seat.Link.RTT
			k.finish(seat, m.Now()+m.Rate().Ticks(max(plays, 0)))
		}
	}
	if next != sim.Nobody {
		d.makeKillcam(d.seats.Seat(next), k.senders[next])
	}
}

// wantsKillcam reports whether a killcam is still to be made or sent.
func (d *Dialect) wantsKillcam(seat *seats.Seat, s *killcamSender) bool {
	m := d.match
	timeout := killcamTimeout
	if s.encoded == nil {
		timeout = killcam.MaxWait
	}
	waited := m.Rate().Duration((m.Now() - s.kill.Tick).Time())
	return waited <= timeout && m.World.Status(seat.Body).Life == s.kill.Life && !seat.Relevance.Hidden.Has(s.kill.Killer)
}

// makeKillcam does a publish's share of the work on one, and begins to send it if it is then whole.
func (d *Dialect) makeKillcam(seat *seats.Seat, s *killcamSender) {
	m := d.match
	if s.draft == nil {
		s.draft = d.killcams.recorder.Draft(s.kill)
	}
	encoded, done := s.draft.Step(seat.Player, killcamRowRate*int(m.Game.PublishEvery)/int(m.Rate()))
	switch {
	case encoded != nil:
		s.encoded = encoded
		s.number++
		d.sendParts(seat, s)
	case done:
		d.killcams.finish(seat, 0)
	}
}

// sendParts sends a publish's share of the parts that are due. It reports whether the client may still lack any.
func (d *Dialect) sendParts(seat *seats.Seat, s *killcamSender) (lacking bool) {
	m := d.match
	rate := int(m.Rate())
	for range (killcamPartRate*int(m.Game.PublishEvery) + rate - 1) / rate {
		part := s.nextPart()
		if part < 0 || s.due[part] > m.Now() {
			return part >= 0
		}
		d.out = wire.AppendKillcamPart(d.out[:0], s.number, s.encoded, part)
		if !d.sendDatagram(seat) {
			break
		}
		s.due[part] = m.Now() + m.Rate().Ticks(seat.Link.RTT+ackDelay)
	}
	return true
}

// nextPart returns the part that has waited longest of those that are not acknowledged, or -1.
func (s *killcamSender) nextPart() int {
	next := -1
	for i := range wire.KillcamParts(len(s.encoded)) {
		if s.acked>>i&1 == 0 && (next < 0 || s.due[i] < s.due[next]) {
			next = i
		}
	}
	return next
}

// receiveKillcamAck takes in which parts of its killcam a client has.
func (c *client) receiveKillcamAck(payload []byte) {
	ack, err := wire.ParseKillcamAck(payload)
	switch seat := c.conn.Seat(); {
	case err != nil:
		c.conn.Refuse(refusal.BadDatagram)
	case seat == nil:
		c.conn.Refuse(refusal.NoHello)
	default:
		c.killcams.acknowledge(seat, ack)
	}
}

func (k *killcams) acknowledge(seat *seats.Seat, ack wire.KillcamAck) {
	s := k.senders[seat.Body]
	switch {
	case s == nil || s.number != ack.Number || s.kill != nil && s.encoded == nil: // it is of an earlier killcam
	case ack.Parts == 0:
		k.finish(seat, 0)
	case s.encoded != nil:
		s.acked |= ack.Parts
	}
}
