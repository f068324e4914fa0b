package replay

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// rttStep is what a verdict's round-trip time is a multiple of.
const rttStep = 100 * time.Microsecond

// verdictCodec codes the verdicts of one chunk. When it reads, it checks every index
// against the game, so that no use of a verdict can go out of range.
type verdictCodec struct {
	game *message.Game

	number  int64
	tick    sim.Tick
	players [sim.MaxBodies]verdict.Player // as last named
	shots   [sim.MaxBodies]int64          // the last of each shooter
}

// reset starts a chunk.
func (d *verdictCodec) reset() { *d = verdictCodec{game: d.game} }

func (d *verdictCodec) verdict(t *codec, v *verdict.Verdict) {
	claim := v.Claim != nil
	fromOrigin := v.Camera == v.Origin
	enclosed := v.Enclosing != 0
	t.flags(&v.Blended, &fromOrigin, &claim, &v.Held, &v.Jammed, &v.Lenient, &v.Slowed, &enclosed, &v.Stalled)
	delta(t, &v.Number, d.number+1)
	delta(t, &v.Tick, d.tick)
	d.player(t, &v.Shooter)
	delta(t, &v.Shot, d.shots[v.Shooter.Body]+1)
	d.number = v.Number
	d.tick = v.Tick
	d.shots[v.Shooter.Body] = v.Shot

	uint8Value(t, &v.Weapon)
	armed := int(v.Weapon) < len(d.game.Weapons)
	t.require(armed || v.Weapon == verdict.UnknownWeapon)
	upTo(t, &v.Judge, message.ShadowJudge)
	steps := v.RTT / rttStep
	delta(t, &steps, 0)
	uint8Value(t, &v.Refusal)
	uint8Value(t, &v.Riding)
	if enclosed {
		v.Enclosing = sim.CoverSet(t.uvarint(uint64(v.Enclosing)))
	}

	delta(t, &v.Fired, v.Tick.Time())
	t.view(&v.Used, history.View{From: v.Tick, To: v.Tick})
	t.view(&v.Asked, v.Used)
	upTo(t, &v.Clamp, history.ClampedStall)
	delta(t, &v.Rewind, v.Tick.Time()-v.Used.Time())

	t.vec(&v.Origin)
	if !fromOrigin {
		t.vec(&v.Camera)
	}
	t.aim(&v.Aim, geom.Aim{})
	t.aim(&v.Line, v.Aim)
	delta(t, &v.AimGap, 0)
	delta(t, &v.Recoil, 0)
	if t.reading {
		v.RTT = steps * rttStep
		if fromOrigin {
			v.Camera = v.Origin
		}
		if claim {
			v.Claim = new(verdict.Claim)
		}
	}

	listLength(t, &v.Bullets, weapons.MaxPellets)
	t.require(armed || len(v.Bullets) == 0)
	if len(v.Bullets) > 0 && !t.failed {
		d.bullets(t, v)
	}
	listLength(t, &v.Wounds, 4*sim.MaxBodies)
	for i := range v.Wounds {
		w := &v.Wounds[i]
		d.player(t, &w.Victim)
		d.part(t, &w.Kind, &w.Hitbox)
		upTo(t, &w.Result, weapons.Deferred)
		upTo(t, &w.Damage, math.MaxInt32)
		t.flags(&w.Fatal, &w.Own)
	}
	d.target(t, v)
	if !v.Blended {
		listLength(t, &v.Bodies, sim.MaxBodies)
		for i := range v.Bodies {
			d.body(t, &v.Bodies[i])
		}
	}
	if c := v.Claim; c != nil {
		uint8Value(t, &c.Outcome)
		t.vec(&c.Pos)
		upTo(t, &c.Opinion, verdict.Baseless)
		t.floats(&c.Miss)
	}
}

func (d *verdictCodec) bullets(t *codec, v *verdict.Verdict) {
	hitscan := d.game.Weapons[v.Weapon].Hitscan()
	if !hitscan {
		delta(t, &v.Launched, v.Tick.Time())
	}
	for i := range v.Bullets {
		b := &v.Bullets[i]
		t.aim(&b.Aim, v.Line)
		t.floats(&b.Distance)
		upTo(t, &b.Met, weapons.Launched)
		if b.Met == weapons.Hit {
			upTo(t, &b.Body, sim.MaxBodies-1)
			uint8Value(t, &b.Hitbox)
		} else if upTo(t, &b.Cover, uint8(len(d.game.Physics.Covers))); t.reading {
			b.Body = sim.Nobody
		}
		if !hitscan {
			t.vec(&b.Velocity)
			t.vec(&b.End)
			delta(t, &b.Landed, v.Launched)
		} else if t.reading {
			b.End = geom.Ray{Origin: v.Origin, Dir: b.Aim.Dir()}.At(b.Distance)
		}
	}
}

func (d *verdictCodec) target(t *codec, v *verdict.Verdict) {
	target := &v.Target
	uint8Value(t, &target.Bullet)
	t.require(int(target.Bullet) < len(v.Bullets) || len(v.Bullets) == 0)
	upTo(t, &target.Relation, verdict.Unreached)
	if target.Relation == verdict.NoTarget {
		return
	}
	d.player(t, &target.Player)
	d.part(t, &target.Kind, &target.Hitbox)
	t.floats(&target.Gap)
	delta(t, &target.Time, v.Used.Time())
	upTo(t, &target.Ended.Cause, verdict.RoundEnded)
	if target.Ended.Cause != verdict.NotEnded {
		delta(t, &target.Ended.Time, target.Time)
		t.flags(&target.Extrapolated, &target.KilledByClaim)
	}
}

// player is an id, and the rest only if that has changed within the chunk.
func (d *verdictCodec) player(t *codec, p *verdict.Player) {
	n := 2 * int(p.Body)
	if *p != d.players[p.Body] {
		n++
	}
	upTo(t, &n, 2*sim.MaxBodies-1)
	known := &d.players[n/2]
	if n%2 == 1 {
		*known = *p
		t.text(&known.ID)
		t.text(&known.Name)
		uint8Value(t, &known.Team)
	}
	known.Body = sim.BodyID(n / 2)
	if t.reading {
		*p = *known
	}
}

func (d *verdictCodec) part(t *codec, kind, hitbox *uint8) {
	upTo(t, kind, uint8(len(d.game.Kinds)-1))
	uint8Value(t, hitbox)
	t.require(*hitbox == weapons.NoHitbox || int(*hitbox) < len(d.game.Kinds[*kind].Shape.Hitboxes))
}

func (d *verdictCodec) body(t *codec, b *history.Body) {
	upTo(t, &b.ID, sim.MaxBodies-1)
	t.looks(&b.Looks)
	t.require(inGame(&b.Looks, d.game))
	t.vec(&b.Pose.Pos)
	t.floats(&b.Pose.Facing.X, &b.Pose.Facing.Y, &b.Pose.Facing.Z, &b.Pose.Facing.W, &b.Pose.Crouch)
	t.aim(&b.Pose.Aim, geom.Aim{})
}

// inGame reports whether a game has the kind and the weapon of some looks.
func inGame(l *history.Looks, game *message.Game) bool {
	return int(l.Kind) < len(game.Kinds) && int(l.Weapon) < len(game.Weapons)
}

func (t *codec) view(v *history.View, guess history.View) {
	delta(t, &v.From, guess.From)
	delta(t, &v.To, v.From+guess.To-guess.From)
	delta(t, &v.Fraction, guess.Fraction)
}
