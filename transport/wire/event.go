package wire

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// The first byte of an event.
const (
	typeHello = iota + 1
	typeWelcome
	typeGoodbye
	typeJoined
	typeLeft
	typeSpawn
	typeFire
	typeFireAck
	typeHit
	typeKill
	typeFired
	typeLanded
	typeScores
	typeMatchEnd
	typeCustom
	typeState
	typeJudge
	typeHitRep
	typeHitReject
	typeEvidence
	typeExplanation
	typeStall
	typeEntityHit
	typePickup
	typePiece
	typeHeal
	typeBeam
	typeCourse
	typeSound
	typeFollow
	typeFollowing
	typeChange
	typeLoaded
)

// AppendEvent appends an event, without the stream's length prefix.
func AppendEvent(dst []byte, e message.Event) []byte {
	c := coder{buf: append(dst, 0)}
	kind := c.event(e)
	c.buf[len(dst)] = kind
	return c.buf
}

// ParseEvent reads an event, and ignores bytes after the fields that it knows.
// The ticks of a view are taken to be the ones nearest to now. Of a Hello or
// Welcome from another version, it reads only the version.
func ParseEvent(payload []byte, now sim.Tick) (message.Event, error) {
	if len(payload) == 0 {
		return nil, ErrMalformed
	}
	e := newEvent(payload[0])
	if e == nil {
		return nil, ErrUnknown
	}
	c := coder{buf: payload[1:], reading: true, now: now}
	c.event(e)
	if c.failed {
		return nil, ErrMalformed
	}
	return e, nil
}

// IsStall reports whether an event is a [message.Stall], without reading it.
func IsStall(payload []byte) bool { return len(payload) > 0 && payload[0] == typeStall }

func newEvent(kind byte) message.Event {
	switch kind {
	case typeHello:
		return &message.Hello{}
	case typeWelcome:
		return &message.Welcome{}
	case typeGoodbye:
		return &message.Goodbye{}
	case typeJoined:
		return &message.Joined{}
	case typeLeft:
		return &message.Left{}
	case typeSpawn:
		return &message.Spawn{}
	case typeFire:
		return &message.Fire{}
	case typeFireAck:
		return &message.FireAck{}
	case typeHit:
		return &message.Hit{}
	case typeKill:
		return &message.Kill{}
	case typeFired:
		return &message.Fired{}
	case typeLanded:
		return &message.Landed{}
	case typeScores:
		return &message.Scores{}
	case typeMatchEnd:
		return &message.MatchEnd{}
	case typeCustom:
		return &message.Custom{}
	case typeState:
		return &message.State{}
	case typeJudge:
		return &message.Judging{}
	case typeHitRep:
		return &message.Claim{}
	case typeHitReject:
		return &message.Rejected{}
	case typeEvidence:
		return &message.Evidence{}
	case typeExplanation:
		return &message.Explanation{}
	case typeStall:
		return &message.Stall{}
	case typeEntityHit:
		return &message.EntityHit{}
	case typePickup:
		return &message.Pickup{}
	case typeHeal:
		return &message.Heal{}
	case typeBeam:
		return &message.Beam{}
	case typeCourse:
		return &message.Course{}
	case typeFollow:
		return &message.Follow{}
	case typeFollowing:
		return &message.Following{}
	case typeChange:
		return &message.Change{}
	case typeLoaded:
		return &message.Loaded{}
	case typeSound:
		return &message.Sound{}
	}
	return nil
}

// event codes the fields of e and returns its type.
func (c *coder) event(e message.Event) byte {
	switch e := e.(type) {
	case *message.Hello:
		u16(c, &e.Version)
		if e.Version == Version {
			u32(c, &e.Features)
			c.text(&e.Name)
			c.text(&e.Game)
			c.flag(&e.Spectator)
			if e.Features&message.WithResume != 0 {
				c.text(&e.Resume)
			}
			if e.Features&message.WithTicket != 0 {
				c.text(&e.Ticket)
			}
			if e.Features&message.WithSeat != 0 {
				c.text(&e.Seat)
			}
			if e.Features&message.WithLevel != 0 {
				c.levelHash(&e.Level)
			}
		}
		return typeHello
	case *message.Welcome:
		u16(c, &e.Version)
		if e.Version == Version {
			c.welcome(e)
		}
		return typeWelcome
	case *message.Goodbye:
		u8(c, &e.Reason)
		c.text(&e.Text)
		return typeGoodbye
	case *message.Joined:
		u8(c, &e.Player)
		c.text(&e.Name)
		uvar(c, &e.Kills)
		uvar(c, &e.Deaths)
		u8(c, &e.Team)
		c.role(e)
		return typeJoined
	case *message.Left:
		u8(c, &e.Player)
		return typeLeft
	case *message.Spawn:
		uvar(c, &e.Tick)
		u8(c, &e.Body)
		u8(c, &e.Life)
		u32(c, &e.Yaw)
		return typeSpawn
	case *message.Fire:
		c.fire(e)
		return typeFire
	case *message.FireAck:
		c.fireAck(e)
		return typeFireAck
	case *message.Hit:
		uvar(c, &e.Tick)
		u8(c, &e.Attacker)
		u8(c, &e.Victim)
		u8(c, &e.Life)
		u8(c, &e.Hitbox)
		uvar(c, &e.Damage)
		uvar(c, &e.Absorbed)
		uvar(c, &e.Health)
		c.weaponIndex(&e.Weapon)
		u8(c, &e.From)
		return typeHit
	case *message.Kill:
		uvar(c, &e.Tick)
		u8(c, &e.Killer)
		u8(c, &e.Victim)
		c.flag(&e.Scored)
		c.flag(&e.Friendly)
		c.weaponIndex(&e.Weapon)
		return typeKill
	case *message.Fired:
		c.fired(e)
		return typeFired
	case *message.Landed:
		c.landed(e)
		return typeLanded
	case *message.Scores:
		list(c, &e.Rows, func(row *message.Score) {
			u8(c, &row.Player)
			u8(c, &row.Team)
			uvar(c, &row.Kills)
			uvar(c, &row.Deaths)
		})
		return typeScores
	case *message.MatchEnd:
		u8(c, &e.Team)
		u8(c, &e.Player)
		return typeMatchEnd
	case *message.Custom:
		c.text(&e.Name)
		c.bytes(&e.Data)
		return typeCustom
	case *message.State:
		c.text(&e.Key)
		c.bytes(&e.Value)
		return typeState
	case *message.Judging:
		u8(c, &e.Judge)
		for i := range e.Seed {
			u8(c, &e.Seed[i])
		}
		return typeJudge
	case *message.Claim:
		c.claim(e)
		return typeHitRep
	case *message.Rejected:
		u16(c, &e.Shot)
		u8(c, &e.Bullet)
		u8(c, &e.Target)
		u8(c, &e.Outcome)
		return typeHitReject
	case *message.Evidence:
		c.evidence(e)
		return typeEvidence
	case *message.Explanation:
		c.explanation(e)
		return typeExplanation
	case *message.Stall:
		uvar(c, &e.Tick)
		uvar(c, &e.Lost)
		return typeStall
	case *message.EntityHit:
		uvar(c, &e.Tick)
		u8(c, &e.Attacker)
		c.entityID(&e.Entity)
		u8(c, &e.Kind)
		uvar(c, &e.Damage)
		uvar(c, &e.Health)
		c.weaponIndex(&e.Weapon)
		c.point(&e.Point)
		return typeEntityHit
	case *message.Pickup:
		uvar(c, &e.Tick)
		u8(c, &e.Body)
		c.entityID(&e.Entity)
		u8(c, &e.Kind)
		return typePickup
	case *message.Heal:
		c.heal(e)
		return typeHeal
	case *message.Beam:
		c.beam(e)
		return typeBeam
	case *message.Course:
		c.course(e)
		return typeCourse
	case *message.Follow:
		u8(c, &e.Player)
		u8(c, &e.Step)
		return typeFollow
	case *message.Following:
		u8(c, &e.Player)
		c.flag(&e.Whole)
		uvar(c, &e.Delay)
		return typeFollowing
	case *message.Change:
		uvar(c, &e.Number)
		c.levelHash(&e.Level)
		return typeChange
	case *message.Loaded:
		uvar(c, &e.Number)
		return typeLoaded
	case *message.Sound:
		uvar(c, &e.Tick)
		u8(c, &e.What)
		c.weaponIndex(&e.Weapon)
		c.point(&e.Place)
		return typeSound
	}
	panic("wire: an event has no binary form")
}

// role is one byte of a Joined: bit 0 marks a spectator, and bit 1 a bot.
func (c *coder) role(e *message.Joined) {
	role := uint8(bit(e.Spectator) | bit(e.Bot)<<1)
	u8(c, &role)
	if c.reading {
		e.Spectator = role&1 != 0
		e.Bot = role&2 != 0
	}
}
