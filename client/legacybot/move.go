package legacybot

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/legacy"
)

// How a unit moves. Speeds are shares of its top speed.
const (
	minSpeed, maxSpeed = 0.45, 1.0 // of an aircraft
	acceleration       = 0.25      // its change of speed in a second
	yawRate            = 50        // degrees a second
	pitchRate          = 45
	rollRate           = 180
	maxPitch           = 40 // degrees
	groundSpeed        = 0.35
	groundYawRate      = 200
)

// ownUnit is the bot's own.
type ownUnit struct {
	side          *Side
	placed, alive bool
	pose          sim.Pose
	facing        geom.Euler
	speed         float64
	home          geom.Vec3

	// A heading and a speed picked at random, which an aircraft follows when it is not attacking.
	heading     geom.Aim
	wantedSpeed float64
	evading     bool
	replanAt    time.Duration
}

func (p *player) unitSpec() *legacy.Unit { return &p.Legacy.Units[p.self.side.Kind] }
func (p *player) shape() *sim.Shape      { return &p.Game.Kinds[p.self.side.Kind].Shape }

func (p *player) eye() geom.Vec3 { return p.shape().EyeOf(sim.Body{Pos: p.self.pose.Pos}) }

func (p *player) place(pos geom.Vec3, yaw geom.Angle) {
	u := &p.self
	u.placed = true
	u.alive = true
	u.home = pos
	u.facing = geom.Euler{Yaw: yaw}
	u.pose = sim.Pose{Pos: pos, Facing: u.facing.Quat(), Aim: geom.Aim{Yaw: yaw}}
	if !p.unitSpec().Ground {
		u.speed = minSpeed * p.unitSpec().TopSpeed
	}
}

func (p *player) randomBetween(lo, hi float64) float64 { return geom.Lerp(lo, hi, p.rand.Float64()) }

// move is a frame of the bot's own unit. There may be no enemy.
func (p *player) move(dt float64, enemy *remoteUnit) {
	u := &p.self
	if p.now >= u.replanAt {
		u.replanAt = p.now + time.Duration(p.randomBetween(1, 3)*float64(time.Second))
		u.heading = geom.Aim{Yaw: u.facing.Yaw + geom.Degrees(p.randomBetween(-170, 170)), Pitch: geom.Degrees(p.randomBetween(-20, 20))}
		u.wantedSpeed = p.randomBetween(minSpeed, maxSpeed)
		u.evading = p.rand.IntN(4) == 0
	}
	if p.unitSpec().Ground {
		p.drive(dt, enemy)
	} else {
		p.fly(dt, enemy)
	}
	u.pose.Facing = u.facing.Quat()
}

// fly banks toward the enemy, breaks away when it is close, and keeps off the ground.
func (p *player) fly(dt float64, enemy *remoteUnit) {
	u := &p.self
	top := p.unitSpec().TopSpeed
	pos := u.pose.Pos
	want := u.heading
	switch {
	case enemy == nil:
		want = geom.AimAlong(u.home.Sub(pos))
	case enemy.pose.Pos.Dist(pos) < u.speed/2:
		u.evading = true
	case !u.evading:
		want = geom.AimAlong(enemy.chestIn(0.5).Sub(pos))
	}
	if pos.Z > u.home.Z+top {
		want.Pitch = min(want.Pitch, geom.Degrees(-10))
	}
	if nose := u.pose.Aim.Dir(); !p.inSight(pos, pos.AddScaled(nose, 1.5*u.speed).Up(-5*p.shape().Reach())) {
		want.Pitch = geom.Degrees(maxPitch)
	}

	yaw := u.facing.Yaw.Toward(want.Yaw, perFrame(yawRate, dt))
	bank := geom.Degrees(-70 * (yaw - u.facing.Yaw).Degrees() / max(yawRate*dt, 1e-9))
	u.facing = geom.Euler{
		Yaw:   yaw,
		Pitch: u.facing.Pitch.Toward(min(max(want.Pitch, geom.Degrees(-maxPitch)), geom.Degrees(maxPitch)), perFrame(pitchRate, dt)),
		Roll:  u.facing.Roll.Toward(bank, perFrame(rollRate, dt)),
	}
	u.speed += min(max(u.wantedSpeed*top-u.speed, -acceleration*top*dt), acceleration*top*dt)
	u.pose.Aim = geom.Aim{Yaw: u.facing.Yaw, Pitch: u.facing.Pitch}
	u.pose.Pos = pos.AddScaled(u.pose.Aim.Dir(), u.speed*dt)
	if !p.inSight(pos, u.pose.Pos) {
		u.alive = false
		p.send(transport.Event, jsonwire.Died{ID: p.ID})
	}
}

// drive wanders about the spawn, or toward an enemy that is hidden, with the turret
// on the enemy. It turns away from walls, drops and the edge of the unit's range.
func (p *player) drive(dt float64, enemy *remoteUnit) {
	u := &p.self
	spec := p.unitSpec()
	pos := u.pose.Pos
	want := u.heading.Yaw
	size := p.shape().Reach()
	if enemy != nil {
		u.pose.Aim = sim.LegalAim(geom.AimAlong(enemy.chestIn(0).Sub(p.eye())))
	}
	switch hidden := enemy != nil && !p.inSight(p.eye(), enemy.chestIn(0)); {
	case u.evading:
	case hidden:
		want = u.pose.Aim.Yaw
	case pos.Dist(u.home) > 10*size:
		want = geom.AimAlong(u.home.Sub(pos)).Yaw
	}
	u.facing.Yaw = u.facing.Yaw.Toward(want, perFrame(groundYawRate, dt))
	u.speed = groundSpeed * spec.TopSpeed

	way := geom.Aim{Yaw: u.facing.Yaw}.Dir()
	step := size / 3
	next := pos.AddScaled(way, u.speed*dt)
	floor, found := p.level.Cast(geom.Ray{Origin: next.Up(step), Dir: geom.Vec3{Z: -1}}, 2*step)
	outside := spec.Range > 0 && math.Hypot(next.X, next.Y) > max(spec.Range-size, math.Hypot(pos.X, pos.Y))
	if found && !outside && p.inSight(pos.Up(step), next.Up(step).AddScaled(way, step)) {
		u.pose.Pos = next.Up(step - floor.Distance)
	} else {
		u.speed = 0
		u.evading = true
		u.heading.Yaw = u.facing.Yaw + geom.QuarterTurn
	}
}

func perFrame(degreesASecond, dt float64) geom.Angle { return geom.Degrees(min(degreesASecond*dt, 90)) }

// inSight reports whether none of the level is between two points.
func (p *player) inSight(from, to geom.Vec3) bool {
	if from == to {
		return true
	}
	_, blocked := p.level.Cast(geom.Ray{Origin: from, Dir: to.Sub(from).Unit()}, from.Dist(to))
	return !blocked
}
