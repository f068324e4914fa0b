package v1

import (
	"math"
	"time"
)

// Verdict is the record of one shot or one claim. Fired, Rewind and Launched are times.
type Verdict struct {
	Blended, Held, Jammed, Lenient, Slowed bool

	Number, Tick   int64
	Shooter        Player
	Shot           int64
	Weapon         uint8 // or UnknownWeapon
	Judge          Judge
	RTT            time.Duration
	Refusal        Result
	Riding         uint8 // a cover's index plus one, or 0
	Fired          int64
	Used, Asked    View
	Clamp          Clamp
	Rewind         int64
	Origin, Camera Vec
	Aim, Line      Aim
	AimGap, Recoil Angle
	Launched       int64
	Bullets        []Bullet
	Wounds         []Wound
	Target         Target
	Bodies         []Body // none if Blended: they are then the frames of Used, blended
	Claim          *Claim // nil for a shot
}

// Player is someone in a verdict.
type Player struct {
	Body     BodyID
	ID, Name string
	Team     uint8
}

// View is a fraction of the way, in 256ths, from one tick to another.
type View struct {
	From, To int64
	Fraction uint8
}

func (v View) time() int64 { return v.From*timePerTick + (v.To-v.From)*int64(v.Fraction) }

// Bullet is one bullet of a shot.
type Bullet struct {
	Aim      Aim
	Distance float64
	Met      Result
	Body     BodyID // Nobody unless Met is Hit
	Hitbox   uint8
	Cover    uint8 // an index plus one, or 0

	// Hitscan says that the rest is not stored: the bullet ended at Distance along Aim.
	Hitscan       bool
	Velocity, End Vec
	Landed        int64 // a time
}

// Wound is what a shot or a claim did to one body.
type Wound struct {
	Victim       Player
	Kind, Hitbox uint8
	Result       Result
	Damage       int
	Fatal, Own   bool
}

// Target is the body that a verdict is about.
type Target struct {
	Bullet       uint8
	Relation     Relation
	Player       Player
	Kind, Hitbox uint8
	Gap          float64
	Time         int64
}

// Body is a pose that a shot was tested against.
type Body struct {
	ID BodyID
	Looks
	Pos    Vec
	Facing Quat
	Crouch float64
	Aim    Aim
}

// Quat is an orientation.
type Quat struct{ X, Y, Z, W float64 }

// Claim is the part of a verdict that only a claim has.
type Claim struct {
	Outcome Outcome
	Pos     Vec
	Opinion Opinion
	Miss    float64
}

const rttStep = 100 * time.Microsecond

func (r *chunkReader) verdict() Verdict {
	var v Verdict
	var cameraIsOrigin, isClaim bool
	r.flags(&v.Blended, &cameraIsOrigin, &isClaim, &v.Held, &v.Jammed, &v.Lenient, &v.Slowed)
	r.request(&v)
	r.views(&v)

	v.Origin = r.vec()
	v.Camera = v.Origin
	if !cameraIsOrigin {
		v.Camera = r.vec()
	}
	v.Aim = r.aim(Aim{})
	v.Line = r.aim(v.Aim)
	v.AimGap = delta[Angle](r.reader, 0)
	v.Recoil = delta[Angle](r.reader, 0)

	r.bullets(&v)
	v.Wounds = list(r.reader, upTo(r.reader, maxWounds), r.wound)
	v.Target = r.target(&v)
	if !v.Blended {
		v.Bodies = list(r.reader, upTo(r.reader, maxBodies), r.body)
	}
	if isClaim {
		v.Claim = &Claim{Outcome: upTo(r.reader, TooStrong), Pos: r.vec(), Opinion: upTo(r.reader, Baseless), Miss: r.float()}
	}
	return v
}

// request reads who fired what, and whether that was refused.
func (r *chunkReader) request(v *Verdict) {
	v.Number = delta(r.reader, r.verdictNumber+1)
	v.Tick = delta(r.reader, r.verdictTick)
	v.Shooter = r.player()
	v.Shot = delta(r.reader, r.lastShots[v.Shooter.Body]+1)
	r.verdictNumber = v.Number
	r.verdictTick = v.Tick
	r.lastShots[v.Shooter.Body] = v.Shot

	v.Weapon = r.small()
	r.require(int(v.Weapon) < len(r.game.Weapons) || v.Weapon == UnknownWeapon)
	v.Judge = upTo(r.reader, ShadowJudge)
	v.RTT = delta[time.Duration](r.reader, 0) * rttStep
	v.Refusal = upTo(r.reader, NoWeapon)
	r.require(v.Refusal <= Deferred || v.Refusal >= TooFast)
	v.Riding = r.small()
}

// views reads when a shot was fired, and how far it was rewound.
func (r *chunkReader) views(v *Verdict) {
	now := v.Tick * timePerTick
	v.Fired = delta(r.reader, now)
	v.Used = r.view(View{From: v.Tick, To: v.Tick})
	v.Asked = r.view(v.Used)
	v.Clamp = upTo(r.reader, ClampedRewind)
	v.Rewind = delta(r.reader, now-v.Used.time())
}

func (r *reader) view(guess View) View {
	from := delta(r, guess.From)
	return View{From: from, To: delta(r, from+guess.To-guess.From), Fraction: delta(r, guess.Fraction)}
}

func (r *chunkReader) bullets(v *Verdict) {
	count := upTo(r.reader, maxBullets)
	r.require(count == 0 || v.Weapon != UnknownWeapon)
	if count == 0 || r.failed {
		return
	}
	hitscan := r.game.Weapons[v.Weapon].Projectile.Speed == 0
	if !hitscan {
		v.Launched = delta(r.reader, v.Tick*timePerTick)
	}
	v.Bullets = list(r.reader, count, func() Bullet { return r.bullet(v, hitscan) })
}

func (r *chunkReader) bullet(v *Verdict, hitscan bool) Bullet {
	b := Bullet{Aim: r.aim(v.Line), Distance: r.float(), Met: upTo(r.reader, Launched), Body: Nobody, Hitscan: hitscan}
	if b.Met == Hit {
		b.Body = upTo[BodyID](r.reader, maxBodies-1)
		b.Hitbox = r.small()
	} else {
		b.Cover = upTo(r.reader, uint8(len(r.game.Covers)))
	}
	if !hitscan {
		b.Velocity = r.vec()
		b.End = r.vec()
		b.Landed = delta(r.reader, v.Launched)
	}
	return b
}

func (r *chunkReader) wound() Wound {
	w := Wound{Victim: r.player()}
	w.Kind, w.Hitbox = r.part()
	w.Result = upTo(r.reader, Deferred)
	w.Damage = upTo(r.reader, math.MaxInt32)
	r.flags(&w.Fatal, &w.Own)
	return w
}

func (r *chunkReader) target(v *Verdict) Target {
	t := Target{Bullet: r.small(), Relation: upTo(r.reader, Named)}
	r.require(int(t.Bullet) < len(v.Bullets) || len(v.Bullets) == 0)
	if t.Relation != NoTarget {
		t.Player = r.player()
		t.Kind, t.Hitbox = r.part()
		t.Gap = r.float()
		t.Time = delta(r.reader, v.Used.time())
	}
	return t
}

// player reads twice an id, plus 1 if the rest follows. Otherwise that is as it last was.
func (r *chunkReader) player() Player {
	n := upTo(r.reader, 2*maxBodies-1)
	known := &r.players[n/2]
	if n%2 == 1 {
		*known = Player{ID: r.name(), Name: r.name(), Team: r.small()}
	}
	known.Body = BodyID(n / 2)
	return *known
}

func (r *chunkReader) part() (kind, hitbox uint8) {
	kind = upTo(r.reader, uint8(len(r.game.Kinds)-1))
	hitbox = r.small()
	r.require(hitbox == NoHitbox || int(hitbox) < len(r.game.Kinds[kind].Hitboxes))
	return kind, hitbox
}

func (r *chunkReader) body() Body {
	b := Body{
		ID:     upTo[BodyID](r.reader, maxBodies-1),
		Looks:  r.looks(),
		Pos:    r.vec(),
		Facing: Quat{r.float(), r.float(), r.float(), r.float()},
		Crouch: r.float(),
		Aim:    r.aim(Aim{}),
	}
	r.requireInGame(b.Looks)
	return b
}
