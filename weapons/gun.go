package weapons

import (
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// Gun is one weapon in a player's hands: its ammo and its rate of fire. In each
// tick its shots come first, and then Step.
type Gun struct {
	Spec *Spec
	Ammo
	ReloadEnd sim.Tick // the tick whose Step fills the magazine

	reloadTicks sim.Tick
	fireRate    fireRate
}

// NewGun returns a loaded gun.
func NewGun(spec *Spec, rate sim.Rate) Gun {
	// At 30 frames a second, a client that fires only as it draws a frame is up to
	// this late with a shot of a run.
	const frame = 34 * time.Millisecond

	limit := fireRate{interval: max(rate.Time(spec.Interval), 1), recoilReset: rate.Time(spec.RecoilReset)}
	limit.grace = min(rate.Time(frame), limit.interval/2)
	limit.bloom = bloomRate{perShot: spec.Bloom.PerShot, most: spec.Bloom.Max, recover: spec.Bloom.Recover, second: rate.Time(time.Second)}
	if spec.Mode == Burst {
		limit.burst = spec.Burst
		limit.pause = max(rate.Time(spec.BurstPause), limit.interval)
	}
	return Gun{
		Spec:        spec,
		Ammo:        Ammo{Rounds: spec.Magazine, Reserve: spec.Reserve},
		reloadTicks: max(rate.Ticks(spec.Reload), 1),
		fireRate:    limit,
	}
}

// Fire spends a round on a shot that belongs to the input for tick and happened
// at the moment fired, and returns its recoil and [Accepted], or else the reason for
// refusing it. A shot that arrives late is judged as of its own moment.
func (g *Gun) Fire(tick sim.Tick, fired sim.Time) (recoil geom.Aim, result Result) {
	if tick > g.ReloadEnd-g.reloadTicks && tick <= g.ReloadEnd {
		return recoil, Reloading
	}
	if g.Rounds == 0 {
		return recoil, Empty
	}
	run, ok := g.fireRate.tryInsert(fired)
	if !ok {
		return recoil, TooFast
	}
	if !g.Spec.NoAmmo {
		g.Rounds--
	}
	return g.recoil(run), Accepted
}

// Recoil returns the recoil that a shot fired now would have.
func (g *Gun) Recoil(now sim.Time) geom.Aim { return g.recoil(g.fireRate.runAt(now)) }

func (g *Gun) recoil(run int) geom.Aim {
	if len(g.Spec.Recoil) == 0 {
		return geom.Aim{}
	}
	return g.Spec.Recoil[min(run, len(g.Spec.Recoil)-1)]
}

// Bloom returns what earlier shots would add to the spread of the next, if that were fired now or as soon as it is due.
func (g *Gun) Bloom(now sim.Time) geom.Angle { return g.fireRate.bloomAt(now) }

// ChargeBloom returns what earlier shots add to the spread of the one that Fire has just accepted for a moment.
//
// asked is what its client had on the crosshair. That counts if it is more, as it is when an earlier request is still under
// way. If it is the earlier request that comes now, it gets whatever those after it were spared, so order gains nothing.
func (g *Gun) ChargeBloom(fired sim.Time, asked geom.Angle) geom.Angle {
	if g.Spec.Bloom.PerShot == 0 {
		return 0
	}
	return g.fireRate.charge(fired, asked)
}

// Due returns the first moment at which the rate of fire allows another shot.
func (g *Gun) Due() sim.Time { return max(g.fireRate.due, g.fireRate.notBefore) }

// Grace returns how long after it is due a shot may come at no cost to the rate of fire.
func (g *Gun) Grace() sim.Time { return g.fireRate.grace }

// ResetSchedule holds the next shot back just long enough to start a new schedule. A client
// does this when a shot is refused as too fast: the server has missed a shot and
// keeps a slightly later schedule, and this puts both on the same one.
func (g *Gun) ResetSchedule() { g.fireRate.notBefore = g.fireRate.due + 2*g.fireRate.grace + 1 }

// Reloading reports whether a reload is under way after the Step of tick.
func (g *Gun) Reloading(tick sim.Tick) bool { return tick < g.ReloadEnd }

// Step finishes a reload that is due, or starts one if it is asked for or the
// magazine is empty, and there is anything to load.
func (g *Gun) Step(tick sim.Tick, reload bool) {
	switch {
	case tick == g.ReloadEnd:
		g.load()
	case !g.Reloading(tick) && g.loadable() > 0 && (reload || g.Rounds == 0):
		g.ReloadEnd = tick + g.reloadTicks
	}
}

// FireWithin is Fire for a client that says neither when it fired nor when it
// reloads, and is used in place of Step. It gives the client the benefit of both
// doubts: the shot takes the first moment from earliest to latest that the rate of
// fire allows, and a pause that was long enough for a reload was one.
func (g *Gun) FireWithin(earliest, latest sim.Time) (fired sim.Time, result Result) {
	fired = max(earliest, g.Due())
	// A reload that goes unnoticed costs the client most of a magazine. But dating a shot later
	// to fit one in leaves less slack for the shots after it. So that is done only if the gun is
	// empty, or the reload is too long for network delay to explain the pause.
	reload := g.reloadTicks.Time()
	loaded := g.fireRate.last + reload
	likely := g.Rounds == 0 || reload >= 3*(latest-earliest)
	reloaded := loaded <= fired || likely && loaded <= latest
	if reloaded && g.loadable() > 0 {
		fired = max(fired, loaded)
		g.load()
	}
	switch {
	case g.Rounds == 0 && g.loadable() > 0:
		return 0, Reloading
	case g.Rounds == 0:
		return 0, Empty
	case fired > latest:
		return 0, TooFast
	}
	g.fireRate.tryAppend(fired)
	g.Rounds--
	return fired, Accepted
}

// AddAmmo adds rounds to the reserve, or to a magazine that is never reloaded, as far as they
// fit. It returns how many did. None does if the reserve is unlimited.
func (g *Gun) AddAmmo(rounds int) (added int) {
	store, most := &g.Reserve, g.Spec.ReserveLimit()
	if g.Spec.NoReload && most == 0 {
		store, most = &g.Rounds, g.Spec.Magazine
	}
	added = max(min(rounds, most-*store), 0)
	*store += added
	return added
}

// loadable returns how many rounds a reload would add.
func (g *Gun) loadable() int {
	if g.Spec.Reserve > 0 || g.Spec.NoReload {
		return min(g.Spec.Magazine-g.Rounds, g.Reserve)
	}
	return g.Spec.Magazine - g.Rounds
}

func (g *Gun) load() {
	rounds := g.loadable()
	g.Rounds += rounds
	g.Reserve = max(g.Reserve-rounds, 0)
}
