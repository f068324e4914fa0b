package sight

import (
	"math"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// build is what a kind of body can do, worked out once.
type build struct {
	*sim.Kind
	sim.Walker      // for a kind that does not walk, the default, which stands in for what it can do
	walks      bool // or else it can accelerate in any direction, to any speed
	lowestEye  float64
	sudden     sim.Buttons
	scale      float64 // its size, where a person's is 1
}

func newBuild(kind *sim.Kind) build {
	b := build{Kind: kind, lowestEye: kind.Shape.Eye.At(2)}
	b.Walker, b.walks = kind.Walking()
	if !b.walks {
		b.Walker = sim.DefaultWalker()
	}
	if kind.Shape.Eye.Prone == 0 {
		b.lowestEye = kind.Shape.Eye.Crouched
	}
	b.sudden = sim.Jump
	for i := range kind.States {
		if state := &kind.States[i]; state.Impulse != (geom.Vec3{}) {
			b.sudden |= state.Button
		}
	}
	b.scale = b.Height / sim.DefaultWalker().Height
	return b
}

// highestEye returns how high above its feet a body can get its eye in some time, by getting up.
func (b *build) highestEye(body *sim.Body, seconds float64) float64 {
	seconds -= float64(body.Prone * b.Prone.Time)
	if seconds < 0 {
		return b.Shape.Eye.At(1 - seconds/b.Prone.Time)
	}
	if seconds >= float64(body.Crouch*b.CrouchTime) {
		return b.Shape.Eye.Standing
	}
	return b.Shape.Eye.At(body.Crouch - seconds/b.CrouchTime)
}

// mobility bounds where a body can get to within some time, whatever its player presses.
type mobility struct {
	seconds    float64
	sudden     float64 // the last of those seconds, in which it can jump or start a state
	vel        geom.Vec3
	speed      float64   // that it can reach by itself
	accel      float64   // by which it does
	impulse    float64   // the level speed that it can have at once
	jump       float64   // the upward speed that it can
	dive       float64   // the downward one
	climb      float64   // its speed on a ladder or in water that is near
	push       float64   // the speed that it can add to any of those
	gravity    float64   // the least
	carried    geom.Vec3 // by what it rides
	flies      bool
	jumpsInAir bool
}

// mobilityOf returns the mobility of a body from now until a time. A dead one has none. Unless it
// is pressing already, it can jump or start a state only in some time at the end, since a press leads to a new look.
func (c *Culler) mobilityOf(b *tracked, end, sudden sim.Time) mobility {
	if !b.Status.Alive() {
		return mobility{}
	}
	kind := b.kind
	until := end.Tick() + 1
	if b.Pressing {
		sudden = end - c.now.Time()
	}
	m := mobility{
		seconds: c.rate.Duration(end - c.now.Time()).Seconds(),
		sudden:  c.rate.Duration(sudden).Seconds(),
		vel:     b.Vel,
		speed:   max(kind.Speed, kind.SprintSpeed, kind.CrouchSpeed),
		accel:   max(kind.Accel, kind.AirAccel),
		jump:    math.Sqrt(2 * kind.Gravity * kind.JumpHeight),
		gravity: kind.Gravity,
		carried: c.travelOf(b.Riding, until),
		flies:   !kind.walks,
	}
	if m.flies {
		m.speed = math.Inf(1)
	}
	if b.Effects.SlowLeft > 0 { // which can also speed it up
		m.speed = float64(m.speed * max(b.Effects.SpeedScale(), 1))
	}
	for i := range kind.States {
		state := &kind.States[i]
		canStart := state.Button != 0 && sim.Tick(b.Effects.Cooldown[i]) <= until-c.now
		if canStart || b.Effects.Left[i] > 0 || b.Effects.Raised[i] > 0 {
			m.addScales(state.Scales)
		}
		if canStart {
			m.addImpulse(state.Impulse, state.Along == sim.AlongAim)
		}
	}
	c.addVolumes(&m, b.Pos, kind)
	return m
}

// addScales takes in those of a state's scales that take a body further.
func (m *mobility) addScales(scales []sim.Scale) {
	for _, scale := range scales {
		more := max(scale.By, 1)
		switch scale.Of {
		case sim.Speed:
			m.speed = float64(m.speed * more)
		case sim.Acceleration:
			m.accel = float64(m.accel * more)
		case sim.JumpHeight:
			m.jump = float64(m.jump * math.Sqrt(more))
		case sim.Gravity:
			m.jump = float64(m.jump * math.Sqrt(more))
			m.gravity = float64(m.gravity * min(scale.By, 1))
		}
	}
}

// addImpulse takes in a velocity that the body can be given, turned to any heading, or with anyWay to any pitch too.
func (m *mobility) addImpulse(impulse geom.Vec3, anyWay bool) {
	flat := impulse.Flat().Len()
	up := impulse.Z
	down := -impulse.Z
	if anyWay {
		flat = impulse.Len()
		up = flat
		down = flat
	}
	m.impulse = max(m.impulse, flat)
	m.jump = max(m.jump, up)
	m.jumpsInAir = m.jumpsInAir || up > 0
	m.dive = max(m.dive, down)
}

// addVolumes takes in the pads, ladders and water that a body can get to.
func (c *Culler) addVolumes(m *mobility, feet geom.Vec3, kind *build) {
	volumes := c.level.Volumes()
	if len(volumes) == 0 {
		return
	}
	within := geom.BoxAt(feet).With(feet.Up(kind.Height)).Grow(m.farthest() + kind.Radius)
	for i := range volumes {
		if v := &volumes[i]; v.Bounds().Overlaps(within) {
			m.climb = max(m.climb, v.Climb, v.Swim)
			if v.Launch != (geom.Vec3{}) {
				// It needs no press, and starts no sooner than the body can get there.
				nearest := v.Bounds().Grow(kind.Radius)
				gap := geom.Vec3{
					X: max(nearest.Min.X-feet.X, feet.X-nearest.Max.X, 0),
					Y: max(nearest.Min.Y-feet.Y, feet.Y-nearest.Max.Y, 0),
				}.Len()
				m.sudden = max(m.sudden, m.seconds-gap/max(m.speed, m.vel.Len(), m.impulse, 1))
				m.addImpulse(v.Launch, false)
			}
		}
	}
}

// along returns how far the body can get in a level direction.
func (m *mobility) along(dir geom.Vec3) float64 {
	const sharpTurn = 1.5 // friction helps a body to turn round

	speed := m.vel.Dot(dir)
	accel := m.accel
	if speed < 0 {
		accel = float64(accel * sharpTurn)
	}
	top := max(m.speed, m.climb, m.vel.Flat().Len())
	most := max(distance(speed, top, accel, m.seconds), 0)
	if m.impulse > 0 {
		before := max(distance(speed, top, accel, m.seconds-m.sudden), 0)
		most = max(most, before+distance(m.impulse, top, accel, m.sudden))
	}
	return most + float64(m.push*m.seconds) + max(m.carried.Dot(dir), 0)
}

// distance returns how far a body gets in some time that accelerates from a speed up to a top speed.
func distance(speed, top, accel, seconds float64) float64 {
	gain := max(min(top-speed, float64(accel*seconds)), 0)
	if gain == 0 {
		return float64(speed * seconds)
	}
	return float64((speed+gain)*seconds) - float64(gain*gain)/float64(2*accel)
}

// apex returns how high a body gets in some time that starts upward at a speed.
func (m *mobility) apex(speed, seconds float64) float64 {
	if speed <= 0 {
		return 0
	}
	if m.gravity > 0 {
		seconds = min(seconds, speed/m.gravity)
	}
	return float64(seconds * (speed - float64(m.gravity*seconds/2)))
}

// farthest returns a distance that the body gets beyond in no direction.
func (m *mobility) farthest() float64 {
	speed := max(m.vel.Len(), m.impulse, m.jump, m.dive)
	return distance(speed, m.speed, m.accel, m.seconds) + float64(m.push*m.seconds) + m.carried.Len()
}

// rise returns how much higher the body can get, where the floor is at a height above its feet.
func (m *mobility) rise(floor float64) float64 {
	if m.flies {
		return max(distance(m.vel.Z, m.speed, m.accel, m.seconds), 0)
	}
	thrown := m.apex(m.vel.Z+m.push, m.seconds)
	takeOff := floor
	if m.jumpsInAir {
		takeOff = max(floor, m.apex(m.vel.Z, m.seconds-m.sudden))
	}
	return max(thrown, takeOff+m.apex(m.jump+m.push, m.sudden), float64(m.climb*m.seconds)) + max(m.carried.Z, 0)
}

// drop returns how much lower the body can get, by a fall or down a slope.
func (m *mobility) drop() float64 {
	if m.flies {
		return max(distance(-m.vel.Z, m.speed, m.accel, m.seconds), 0)
	}
	speed := max(-m.vel.Z+float64(m.gravity*m.seconds/2), m.dive, m.speed)
	return float64(speed*m.seconds) + max(-m.carried.Z, 0)
}
