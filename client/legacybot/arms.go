package legacybot

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/legacy"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

const (
	aimCone = 30  // degrees from an aircraft's nose within which it can aim
	maxLead = 1.0 // seconds of flight, beyond which it holds its fire
	// aimDeviation is the deviation of its aim, as a share of the target's size. It spreads
	// hits over the whole outline, edges included.
	aimDeviation = 0.25
	reactionTime = 500 * time.Millisecond // from the start of a round to the first shot
	switchEvery  = 2 * time.Second
	reloadMargin = 100 * time.Millisecond
	// maxBacklog is how late a shot may be and still be made up for. A legacy shot does
	// not say when it was due, and the server lets shots bunch by 75 ms.
	maxBacklog = 70 * time.Millisecond
)

// arms is the bot's weapons.
type arms struct {
	guns              []gun
	held              int
	readyAt, switchAt time.Duration
	fired             int64 // the id of the last shot, in any round
}

type gun struct {
	*weapons.Spec
	legacy.Weapon
	rounds, reserve int
	due             time.Duration
}

// schedule sets when the shot after one that is fired now is due. One that fell due
// since the last frame keeps the schedule, and after a pause or a stall it starts afresh.
func (g *gun) schedule(now, frame time.Duration) {
	if late := now - g.due; late > frame || frame > message.MaxShotDelay {
		g.due = now
	}
	g.due = max(g.due, now-maxBacklog) + g.Interval
}

// spendRound takes a round, and reloads after the last.
func (g *gun) spendRound(now time.Duration) {
	g.rounds--
	if g.rounds != 0 {
		return
	}
	g.rounds = g.Magazine
	if g.Reserve > 0 || g.NoReload {
		g.rounds = min(g.Magazine, g.reserve)
		g.reserve -= g.rounds
	}
	g.due = now + max(g.Reload, g.Interval) + reloadMargin
}

func (p *player) resetWeapons() {
	g := &p.arms
	*g = arms{readyAt: p.now + reactionTime, switchAt: p.now + switchEvery, fired: g.fired}
	for _, i := range p.Game.Loadouts[p.self.side.Loadout].Weapons {
		spec := &p.Game.Weapons[i]
		g.guns = append(g.guns, gun{Spec: spec, Weapon: p.Legacy.Weapons[i], rounds: spec.Magazine, reserve: spec.Reserve})
	}
}

// shoot fires the weapon in hand if it can hit the enemy, and drops a bomb that would.
func (p *player) shoot(enemy *remoteUnit) {
	g := &p.arms
	if p.now < g.readyAt {
		return
	}
	if held := &g.guns[g.held]; p.now >= g.switchAt || held.rounds == 0 || held.Form == legacy.Bomb {
		g.held = 0
		g.switchAt = p.now + switchEvery
		if p.rand.IntN(2) == 0 {
			g.held = p.rand.IntN(len(g.guns))
		}
	}
	for i := range g.guns {
		for gun := &g.guns[i]; gun.rounds > 0 && p.now >= gun.due; {
			before := g.fired
			switch {
			case gun.Form == legacy.Bomb:
				p.tryBomb(gun, enemy)
			case i == g.held:
				p.tryShot(gun, enemy)
			}
			if g.fired == before {
				break
			}
		}
	}
}

func (p *player) tryShot(g *gun, enemy *remoteUnit) {
	eye := p.eye()
	point := enemy.chestIn(0)
	flight := 0.0
	speed := g.Projectile.Speed + g.Projectile.Inherit*p.self.speed
	for i := 0; i < 3 && !g.Hitscan(); i++ {
		flight = min(point.Dist(eye)/speed, 2*maxLead)
		point = enemy.chestIn(flight)
	}
	aimError := geom.Vec3{X: p.rand.NormFloat64(), Y: p.rand.NormFloat64(), Z: p.rand.NormFloat64()}
	dir := point.AddScaled(aimError, aimDeviation*enemy.reach).Sub(eye).Unit()
	distance := point.Dist(eye)
	inCone := p.unitSpec().Ground || geom.AimAlong(dir).Apart(p.self.pose.Aim) < geom.Degrees(aimCone)
	inRange := flight <= maxLead && distance > g.Splash.Radius && distance <= g.Reach(p.self.speed)
	if !inCone || !inRange || !p.inSight(eye, point) {
		return
	}
	shot := jsonwire.Fire{Dir: jsonwire.Vec(dir)}
	if g.Form == legacy.Bullet {
		shot.Speed = &speed
		shot.Damage = new(float64(g.Damage))
		shot.Splash = &g.Splash.Radius
	}
	p.fire(g, shot, dir.Scale(speed))
}

func (p *player) tryBomb(g *gun, enemy *remoteUnit) {
	flight := &g.Projectile
	eye := p.eye()
	velocity := p.self.pose.Aim.Dir().Scale(flight.Inherit * p.self.speed).Up(-flight.Speed)
	height := eye.Z - enemy.pose.Pos.Z
	if height <= 0 || flight.Gravity <= 0 {
		return
	}
	fall := (velocity.Z + math.Sqrt(velocity.Z*velocity.Z+2*flight.Gravity*height)) / flight.Gravity
	if eye.AddScaled(velocity, fall).Sub(enemy.pose.Pos).Flat().Len() < g.Splash.Radius {
		p.fire(g, jsonwire.Fire{
			Dir:      jsonwire.Vec(velocity.Unit()),
			Bomb:     1,
			Velocity: new(jsonwire.Vec(velocity)),
			Gravity:  &flight.Gravity,
			Blast:    &g.Splash.Radius,
			Lethal:   &g.Splash.Lethal,
			Lifetime: new(flight.Lifetime.Seconds()),
		}, velocity)
	}
}

func (p *player) fire(g *gun, shot jsonwire.Fire, velocity geom.Vec3) {
	p.arms.fired++
	shot.Form = g.Form
	shot.ID = p.arms.fired
	shot.Origin = jsonwire.Vec(p.eye())
	p.sendShot(shot)
	p.report.Shots++
	if p.acks {
		p.unacked++
	}

	g.schedule(p.now, p.frameTime)
	g.spendRound(p.now)

	b := bullet{id: shot.ID, gun: g, pos: p.eye(), velocity: velocity, left: g.Projectile.Lifetime.Seconds()}
	if g.Hitscan() {
		p.sweep(&b, b.pos.AddScaled(geom.Vec3(shot.Dir), g.Range))
	} else {
		p.bullets = append(p.bullets, b)
	}
}
