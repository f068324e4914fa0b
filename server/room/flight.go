package room

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

const (
	// usualFlights is how many projectiles a room has memory for from the start.
	usualFlights = 64
	// showRate is of how many projectiles a second a newcomer is told that were in the air
	// before it came. All at once, they could overflow its backlog of events.
	showRate = 4096
)

// projectiles are a room's projectiles.
type projectiles struct {
	flying   []*projectile // in the order of their launches
	spare    []*projectile
	launched int64
	owned    [sim.MaxBodies]int // how many each body has in the air
	// unshown is, for each player, the serial from before which it has not been told of any.
	unshown [MaxPlayers]int64
}

// projectile is a projectile.
type projectile struct {
	now           ballistics.Bullet
	index, weapon uint8
	owner         sim.BodyID // Shooter, until that id is given up
	team          sim.Team
	round         sim.Round
	landed        bool
	ghost         bool           // it has ended in a body, and flies on only for the shadow report to measure misses by
	filing        *claimableShot // or nil
	record        *record        // until it has ended
	past          *sceneCache
	within        float64 // a copy of its search's Within, which spares most steps a look at the record

	message.ShotRef
	serial int64
	start  ballistics.Bullet
}

// grow doubles the memory for projectiles.
func (fs *projectiles) grow() {
	more := make([]projectile, max(len(fs.flying), usualFlights))
	fs.flying = slices.Grow(fs.flying, len(more))
	fs.spare = slices.Grow(fs.spare, len(fs.flying)+len(more))
	for i := range slices.Backward(more) {
		fs.spare = append(fs.spare, &more[i])
	}
}

func (fs *projectiles) add(f projectile) {
	if len(fs.spare) == 0 {
		fs.grow()
	}
	slot := fs.spare[len(fs.spare)-1]
	fs.spare = fs.spare[:len(fs.spare)-1]
	f.serial = fs.launched
	*slot = f
	fs.flying = append(fs.flying, slot)
	fs.launched++
	fs.owned[f.owner]++
}

// removeLanded keeps the others in their order.
func (fs *projectiles) removeLanded() {
	fs.flying = slices.DeleteFunc(fs.flying, func(f *projectile) bool {
		if !f.landed {
			return false
		}
		if f.owner != sim.Nobody {
			fs.owned[f.owner]--
		}
		f.filing = nil
		fs.spare = append(fs.spare, f)
		return true
	})
}

// crowded reports whether a shot would give its shooter too many projectiles in the air.
func (fs *projectiles) crowded(shooter sim.BodyID, spec *weapons.Spec) bool {
	return !spec.Hitscan() && fs.owned[shooter]+spec.Bullets() > weapons.MaxInFlight
}

// disown parts the projectiles of a body from its id, which someone else may get next.
func (fs *projectiles) disown(id sim.BodyID) {
	fs.owned[id] = 0
	for _, f := range fs.flying {
		if f.Shooter != id {
			continue
		}
		f.owner = sim.Nobody
		if f.record != nil {
			f.record.search.Shooter.Body = sim.Nobody
		}
	}
}

// launch starts each bullet of a shot on its flight. f is the shot's filing, or nil.
func (r *Room) launch(rec *record, fired *message.Fired, aims []geom.Aim, carrier geom.Vec3, past *sceneCache, f *claimableShot) {
	spec := &r.cfg.Game.Weapons[fired.Weapon].Projectile
	f.start(len(aims))
	rec.Launched = fired.Time
	rec.flying = len(aims)
	for i, aim := range aims {
		bullet := ballistics.Launch(spec, fired.Origin, ballistics.Velocity(spec, aim, carrier), fired.Time, r.Rate())
		fired.Bullets = append(fired.Bullets, bullet.Vel)
		rec.Bullets = append(rec.Bullets, verdict.Bullet{Aim: aim, Velocity: bullet.Vel})
		r.flights.add(projectile{
			ShotRef: fired.ShotRef, index: uint8(i), weapon: fired.Weapon, owner: fired.Shooter, team: r.Team(fired.Shooter),
			round: r.round, filing: f, record: rec, past: past, start: bullet, now: bullet, within: rec.search.Within(),
		})
		if f.shadowed() {
			f.trace.ways = append(f.trace.ways, loggedFlight{start: bullet, past: past, pastUntil: bullet.Time, until: bullet.Time})
		}
	}
	r.broadcast(r.seated, fired)
}

// fly brings every projectile up to this tick. A compensated one has some of the
// past to get through first, and each of its steps is tested at that step's time.
func (r *Room) fly() {
	if len(r.flights.flying) == 0 {
		return
	}
	r.present(&r.live)
	r.live.Covers = r.cfg.Game.Physics.CoversAt(r.live.Covers[:0], r.Rate(), r.now.Time(), 0, 0)
	r.tracer.Index(&r.live)
	for _, f := range r.flights.flying {
		if f.round != r.round && f.ghost {
			f.landed = true
		} else if f.round != r.round {
			f.filing = nil // it never finished, so it is no evidence
			r.land(f, geom.Ray{Origin: f.now.Pos}, weapons.Impact{Target: sim.Nobody}, nil, f.now.Time)
		}
		for !f.landed && f.now.Time < r.now.Time() {
			if !r.advance(f) {
				break
			}
		}
	}
	r.flights.removeLanded()
	for id := range r.seated.All() {
		r.showMoreFlights(r.units[id].player)
	}
}

// advance takes one step, if it can yet. Reported poses come in jumps, and only
// history has them as clients draw them, so a legacy bullet waits for that.
func (r *Room) advance(f *projectile) bool {
	projectile := &r.cfg.Game.Weapons[f.weapon].Projectile
	at := f.now.NextTime()
	scene := &r.live
	if r.known(f.past, at) {
		scene = r.past(f.past, at)
	} else if r.legacy != nil {
		return false
	}
	next := ballistics.Step(projectile, f.now, r.Rate())
	onward := false
	if f.filing.shadowed() {
		scene, onward = r.shadowStep(f, next, scene)
	} else if f.filing.deferred() {
		scene = r.extrapolateClaimed(f, &next, 1, scene)
	}
	if f.ghost {
		f.now = next
		f.landed = !onward
		if f.landed {
			f.filing.trace.ghosts--
			r.compareClaims(f.filing)
		}
		return true
	}
	impact := r.tracer.Sweep(projectile, f.now, next, scene, f.owner)
	r.flown(f, &next, impact, scene)
	if impact.Result != weapons.Miss || next.Spent() {
		f.ghost = onward
		if f.ghost {
			f.filing.trace.ghosts++
		}
		r.land(f, geom.Ray{Origin: f.now.Pos, Dir: next.Pos.Sub(f.now.Pos).Unit()}, impact, scene, next.Time)
	}
	f.now = next
	return true
}

// land ends a projectile in the step up to a moment. scene is nil if its round is over.
func (r *Room) land(f *projectile, ray geom.Ray, impact weapons.Impact, scene *ballistics.Scene, at sim.Time) {
	spec := &r.cfg.Game.Weapons[f.weapon]
	r.collectHits(spec, f.filing.blast(spec), ray, impact, f.now.Flown, scene, at)
	landed := message.Landed{
		Tick: r.now, ShotRef: f.ShotRef, Bullet: f.index, Weapon: f.weapon,
		Result: impact.Result, Target: impact.Target, Point: ray.At(impact.Distance),
	}
	rulesRun := len(r.wounds) > 0 && !f.filing.deferred()
	if f.filing.deferred() {
		r.withhold(f.record, f.filing, f.index)
		if impact.Result == weapons.Hit {
			landed.Result = weapons.Deferred
		}
	} else {
		landed.Result, _, _ = r.applyHits(f.record, source{f.owner, f.team, message.WeaponIndex(f.weapon), f.filing.number()}, impact)
	}
	f.landed = !f.ghost
	r.broadcast(r.seated, &landed)
	r.ended(f, ray, impact, scene, at)
	if rulesRun {
		r.refreshLive()
	}
}

// refreshLive brings r.live up to date after damage, in which the rules may have done anything.
// A body that a projectile has killed stops no other. No body moves within a stint between
// two ticks, so most often only looks have changed.
func (r *Room) refreshLive() {
	same := r.world.Alive().Len() == len(r.live.Bodies)
	for i := 0; same && i < len(r.live.Bodies); i++ {
		body := &r.live.Bodies[i]
		looks := r.looks(r.units[body.ID], sim.Body{Grounded: body.Grounded})
		same = looks.Alive() && looks.Stint == body.Stint
		body.Looks = looks
	}
	if !same {
		r.present(&r.live)
		r.tracer.Index(&r.live)
	}
}

// showFlights starts to tell a newcomer of the projectiles that are already in the air.
func (r *Room) showFlights(p *player) {
	r.flights.unshown[p.id] = r.flights.launched
	r.showMoreFlights(p)
}

// showMoreFlights tells a player of a tick's share of those, the newest first.
func (r *Room) showMoreFlights(p *player) {
	unshown := &r.flights.unshown[p.id]
	if *unshown == 0 {
		return
	}
	end, _ := slices.BinarySearchFunc(r.flights.flying, *unshown, func(f *projectile, serial int64) int { return cmp.Compare(f.serial, serial) })
	first := max(end-showRate/int(r.Rate()), 0)
	for _, f := range r.flights.flying[first:end] {
		if !f.ghost {
			p.conn.send(&message.Fired{
				Time: f.start.Time, ShotRef: f.ShotRef, Weapon: f.weapon, Origin: f.start.Pos,
				First: f.index, Bullets: append(r.bullets[:0], f.start.Vel),
			})
		}
	}
	*unshown = 0
	if first > 0 {
		*unshown = r.flights.flying[first].serial
	}
}
