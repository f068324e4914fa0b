package room

import (
	"slices"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// maxFilings is how many of a player's shots are kept for their claims. One more
// pushes out the oldest. It has room for all that can be in the air, and as many that have landed.
const maxFilings = 2 * weapons.MaxInFlight

// claimLog is what the room keeps of one player's shots and claims.
type claimLog struct {
	filings []*claimableShot // oldest first
	earlier []*claimableShot // of rounds that are over
	settled []settledClaim
	waiting []waitingClaim
	tally   Tally
}

// claimableShot is a shot as its claims will find it.
type claimableShot struct {
	id      int64
	docket  *claimLog
	judge   message.Judge
	strict  bool
	until   sim.Tick
	verdict verdict.Verdict // as it stood before its bullets left

	excused bool           // the shot was refused for a reason that its client could not know
	spec    *weapons.Spec  // nil if the shot was refused
	splash  weapons.Splash // of this shot, which may be less than its weapon's
	origin  geom.Vec3
	reach   float64

	spent   uint32 // the bullets that a settled claim has ended in a body
	metGone uint32 // the bullets that have a claim on a body that was gone by then
	marks   []bulletHit
	trace   trace
}

// bulletHit is what the client and the server each say that one bullet did to one body.
type bulletHit struct {
	bullet uint8
	body   sim.BodyID

	claimed, settled bool
	direct           int // the damage that was claimed for a direct hit
	claimedStint     sim.Stint
	killed           bool           // by the claim
	extrapolated     *extrapolation // nil unless the stint has ended since

	found    bool
	stint    sim.Stint       // that the server met
	met      sim.Tick        // and when
	damage   int             // that the server would have done
	reckoned bool            // in the shadow report
	opinion  verdict.Opinion // that it was reckoned with
	miss     float64
}

type settledClaim struct {
	shot   int64
	bullet uint8
	target sim.BodyID
	until  sim.Tick
}

// file starts the filing of a shot whose bullets fly for some ticks.
func (r *Room) file(p *player, rec *record, flight sim.Tick) *claimableShot {
	d := &p.docket
	if len(d.filings) == maxFilings {
		d.filings = slices.Delete(d.filings, 0, 1)
	}
	f := &claimableShot{id: rec.Shot, docket: d, judge: rec.Judge, strict: r.strict(), until: r.now + flight + r.claimMemory, verdict: rec.Verdict}
	d.filings = append(d.filings, f)
	return f
}

// accept notes that a shot was fired, from a carrier at a speed.
func (f *claimableShot) accept(spec *weapons.Spec, origin geom.Vec3, carrier float64) {
	f.spec, f.splash, f.origin, f.reach = spec, spec.Splash, origin, spec.Reach(carrier)
}

// deferred reports whether a shot, which may have no filing, is left to its claims.
func (f *claimableShot) deferred() bool { return f != nil && f.judge != message.ServerJudge }

// number returns the id that a legacy client gave a shot.
func (f *claimableShot) number() int64 {
	if f == nil {
		return 0
	}
	return f.id
}

// blast returns the splash of a shot of a weapon.
func (f *claimableShot) blast(spec *weapons.Spec) *weapons.Splash {
	if f == nil {
		return &spec.Splash
	}
	return &f.splash
}

// refuse notes that a shot was not fired.
func (f *claimableShot) refuse(why weapons.Result) {
	f.excused = why == weapons.Stale || why == weapons.Dead || why == weapons.Crowded || why == weapons.Stalled
	if f.shadowed() && !f.excused {
		f.docket.tally.RefusedShots++
	}
}

func (f *claimableShot) mark(bullet uint8, body sim.BodyID) *bulletHit {
	i := slices.IndexFunc(f.marks, func(m bulletHit) bool { return m.bullet == bullet && m.body == body })
	if i < 0 {
		i = len(f.marks)
		f.marks = append(f.marks, bulletHit{bullet: bullet, body: body})
	}
	return &f.marks[i]
}

// settledOn reports whether any bullet of a shot has a settled claim on a body in a stint, and whether one killed it.
func (f *claimableShot) settledOn(body sim.BodyID, stint sim.Stint) (settled, killed bool) {
	for i := range f.marks {
		if m := &f.marks[i]; m.settled && m.body == body && m.claimedStint == stint {
			settled = true
			killed = killed || m.killed
		}
	}
	return settled, killed
}

// find returns the latest shot with an id, or nil.
func (d *claimLog) find(id int64) *claimableShot {
	for _, f := range slices.Backward(d.filings) {
		if f.id == id {
			return f
		}
	}
	return nil
}

// endRound sets the shots so far aside: no claim can settle by them.
func (d *claimLog) endRound() {
	d.earlier = append(d.earlier, d.filings...)
	d.filings = nil
}

// fromEarlierRound reports whether a shot was fired in a round that is over.
func (d *claimLog) fromEarlierRound(id int64) bool {
	return slices.ContainsFunc(d.earlier, func(f *claimableShot) bool { return f.id == id })
}

// expireClaims forgets what is too old for any claim, and reckons what has become clear.
func (r *Room) expireClaims(d *claimLog) {
	d.filings = slices.DeleteFunc(d.filings, func(f *claimableShot) bool {
		r.countUnclaimed(f)
		return r.now >= f.until
	})
	d.earlier = slices.DeleteFunc(d.earlier, func(f *claimableShot) bool { return r.now >= f.until })
	d.settled = slices.DeleteFunc(d.settled, func(s settledClaim) bool { return r.now >= s.until })
}
