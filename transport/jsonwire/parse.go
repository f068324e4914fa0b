package jsonwire

import (
	"encoding/json"
	"errors"
	"math"

	"github.com/hindsight/hindsight/transport/legacy"
)

// Bounds on what a client sends.
const (
	MaxMessage = 4096 // bytes
	MaxID      = 64   // bytes of an id, a part, a weapon's or a game's name
	// MaxVoice is the most bytes of base64 in a frame. With its speaker's id it is
	// then still within MaxMessage.
	MaxVoice = 3584

	maxDepth     = 8
	maxInherited = 128 // bytes of JSON
	maxNumber    = 1 << 53
)

// Why a message was not parsed.
var (
	ErrMalformed = errors.New("malformed message")
	ErrTooLarge  = errors.New("message or text is too large")
	ErrTooDeep   = errors.New("message is nested too deeply")
	// ErrNotFinite is also a place beyond any level, and the null that JavaScript
	// writes for a coordinate that is not a number.
	ErrNotFinite = errors.New("number is not finite")
	ErrUnknown   = errors.New("unknown type of message")
)

// Parse reads a message that a client may send, and its seq, which is nil if
// there is none. It ignores unknown fields, and takes null for an absent one.
func Parse(payload []byte) (m Message, seq *float64, err error) {
	if len(payload) > MaxMessage {
		return nil, nil, ErrTooLarge
	}
	// A map, because a struct would also take fields that differ only in case.
	var value any
	if err := json.Unmarshal(payload, &value); err != nil {
		if _, overflow := errors.AsType[*json.UnmarshalTypeError](err); overflow {
			return nil, nil, ErrNotFinite
		}
		return nil, nil, ErrMalformed
	}
	if tooDeep(value, maxDepth) {
		return nil, nil, ErrTooDeep
	}
	var o object
	o.fields, _ = value.(map[string]any)
	m = o.message()
	seq = o.optional("seq")
	if o.err != nil {
		return nil, nil, o.err
	}
	return m, seq, nil
}

func (o *object) message() Message {
	switch kind, named := o.fields["t"].(string); kind {
	case "hello":
		return Hello{ID: o.id("id"), Game: o.id("gm"), Name: o.text("name"), Ticket: o.text("ticket"), Seat: o.text("seat")}
	case "ping":
		return Ping{o.number("ts")}
	case "pong":
		return Pong{o.number("ts")}
	case "upd":
		return o.upd()
	case "voice":
		return o.voice()
	case "frag":
		return Frag{ID: o.integer("id"), Index: o.integer("i"), Count: o.integer("n"), Text: o.text("d")}
	case "fire":
		return o.bullet()
	case "fireRocket":
		return o.rocket()
	case "hitRep":
		return HitRep{
			Shot:   o.integer("fid"),
			Target: o.id("id"),
			Part:   o.id("part"),
			Pos:    o.vec("p"),
			Splash: BitOf(o.flag("splash")),
			Damage: o.number("dmg"),
		}
	case "died":
		return Died{o.id("id")}
	case "crash":
		return Crash{o.id("target"), o.flag("fatal")}
	case "envDmg":
		return EnvDmg{o.number("dmg")}
	default:
		o.expect(named, ErrMalformed)
		o.expect(false, ErrUnknown)
		return nil
	}
}

// voice refuses text that JSON would escape, which base64 never is. That would be
// relayed at up to six times the size that its speaker was charged for.
func (o *object) voice() Voice {
	data := o.text("v")
	o.expect(len(data) <= MaxVoice, ErrTooLarge)
	o.expect(len(marshal(data)) == len(data)+len(`""`), ErrMalformed)
	return Voice{Data: data}
}

func (o *object) upd() Upd {
	return Upd{Pose: o.pose(), Speed: o.number("sp"), Drawn: o.lenient().number("drawn"), Fired: o.lenient().integer("fired")}
}

func (o *object) pose() Pose {
	pose := Pose{Pos: o.requiredVec("p")}
	if q := o.numbers("q", 4); q != nil {
		pose.Quat = (*[4]float64)(q)
		size := max(math.Abs(q[0]), math.Abs(q[1]), math.Abs(q[2]), math.Abs(q[3]))
		o.expect(size >= 0.25 && size <= 2, ErrMalformed)
	}
	if o.fields["ty"] != nil || o.fields["by"] != nil {
		pose.Turret = &Turret{o.number("ty"), o.number("tp"), o.number("by")}
	}
	return pose
}

func (o *object) shot(form legacy.Form) Fire {
	f := Fire{Form: form, ID: o.integer("fid"), Origin: o.requiredVec("o"), Weapon: o.id("w")}
	if form != legacy.Bomb || o.fields["d"] != nil {
		f.Dir = o.requiredVec("d")
	}
	f.View = o.view()
	f.Frame = o.lenient().number("frameMs")
	return f
}

func (o *object) view() View {
	if _, single := o.fields["view"].(float64); single {
		return View{o.number("view")}
	}
	return o.numbers("view", 3)
}

func (o *object) bullet() Fire {
	f := o.shot(legacy.Bullet)
	f.Speed = o.optional("s")
	f.Damage = o.optional("dm")
	f.Splash = o.optional("sl")
	f.Inherited = o.fields["iv"]
	o.expect(len(marshal(f.Inherited)) <= maxInherited, ErrTooLarge)
	return f
}

func (o *object) rocket() Fire {
	if !o.flag("bomb") {
		return o.shot(legacy.Rocket)
	}
	f := o.shot(legacy.Bomb)
	f.Bomb = 1
	f.Velocity = o.vec("v")
	f.Gravity = o.optional("g")
	f.Blast = o.optional("br")
	f.Lethal = o.optional("lr")
	f.Lifetime = o.optional("life")
	return f
}

func tooDeep(value any, left int) bool {
	deep := left < 0
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			deep = deep || tooDeep(item, left-1)
		}
	case map[string]any:
		for _, item := range value {
			deep = deep || tooDeep(item, left-1)
		}
	}
	return deep
}
