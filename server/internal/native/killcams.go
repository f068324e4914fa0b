package native

import (
	"time"

	"github.com/hindsight/hindsight/server/internal/killcam"
	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/server/internal/seats"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/wire"
)

const (
	// killcamsPerPublish is how many killcams are made in one tick. The others wait, so that a blast that kills many stalls nothing.
	killcamsPerPublish = 2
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
	encoded []byte // nil until it is made
	number  uint8
	acked   uint32
	due     [wire.MaxKillcamParts]sim.Tick // from which each part may be sent, or sent again
}

// grantKillcams reports whether a seat's new connection gets killcams, and prepares for that.
func (d *Dialect) grantKillcams(seat *seats.Seat, asked bool) bool {
	k := &d.killcams
	k.forget(seat.Body)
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
}

// sendKillcams makes the killcams whose turn it is, and sends each victim some parts of its own.
func (d *Dialect) sendKillcams() {
	m := d.match
	k := &d.killcams
	made := 0
	for id := range k.busy.All() {
		s := k.senders[id]
		seat := d.seats.Seat(id)
		waited := m.Rate().Duration((m.Now() - s.kill.Tick).Time())
		wanted := m.World.Status(id).Life == s.kill.Life && waited <= killcamTimeout && !seat.Relevance.Hidden.Has(s.kill.Killer)
		if s.encoded == nil && wanted && waited <= killcam.MaxWait {
			if made == killcamsPerPublish {
				continue
			}
			made++
			s.encoded = k.recorder.Build(s.kill, seat.Player)
			if s.encoded != nil {
				s.number++
			}
		}
		if !wanted || !d.sendParts(seat, s) {
			*s = killcamSender{number: s.number}
			k.busy.Put(id, false)
		}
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
		if !seat.Conn.SendDatagram(d.out) {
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
		if s := c.killcams.senders[seat.Body]; s != nil && s.encoded != nil && s.number == ack.Number {
			s.acked |= ack.Parts
		}
	}
}
