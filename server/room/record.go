package room

import (
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// shieldDepth is how many metres behind a wall a projectile is said to have had a
// body in its line. Further on, its way would have bent and the body moved.
const shieldDepth = 3

// record is a verdict that is being written. Each is begun once and given once.
type record struct {
	verdict.Verdict
	search verdict.TargetFinder
	flying int            // of its bullets
	poses  []history.Body // empty, and the memory of Bodies unless those are a whole scene
	asker  *player        // its shooter, if that has asked for evidence

	claim  verdict.Claim
	filing *claimableShot // of the shot whose trace the claim waits for
}

// records are a room's verdicts.
type records struct {
	given   int64
	waiting []*record // claims that the shadow judge cannot answer yet
	spare   []*record
	made    int
}

// grow adds two records for each of some shooters, or doubles the records if that is more, so that
// a steady tick seldom finds none spare.
func (rs *records) grow(specs []weapons.Spec, shooters int) {
	const bodies = 2 // that a shot seldom concerns more of
	bullets := slices.MaxFunc(specs, func(a, b weapons.Spec) int { return a.Bullets() - b.Bullets() })
	more := max(rs.made, 2*shooters, 1)
	each := bullets.Bullets()
	rs.made, rs.spare = rs.made+more, slices.Grow(rs.spare, rs.made+more)
	recs := make([]record, more)
	poses := make([]history.Body, more*bodies)
	shots := make([]verdict.Bullet, more*each)
	wounds := make([]verdict.Wound, more*bodies)
	for i := range recs {
		rec := &recs[i]
		rec.poses = partOf(poses, i, bodies)
		rec.Bullets = partOf(shots, i, each)
		rec.Wounds = partOf(wounds, i, bodies)
		rs.spare = append(rs.spare, rec)
	}
}

// partOf returns an empty slice whose memory is the i-th part of a size.
func partOf[T any](all []T, i, size int) []T { return all[i*size : i*size : (i+1)*size] }

// begin starts the record of one of a unit's shots, or of a claim for it.
func (r *Room) begin(u *unit, shot int64, judge message.Judge) *record {
	rs := &r.records
	if len(rs.spare) == 0 {
		rs.grow(r.cfg.Game.Weapons, r.driven().Len())
	}
	rec := rs.spare[len(rs.spare)-1]
	rs.spare = rs.spare[:len(rs.spare)-1]
	*rec = record{poses: rec.poses, Verdict: verdict.Verdict{
		Tick: r.now, Shooter: r.who(u.id, r.now.Time()), Shot: shot, Weapon: verdict.UnknownWeapon, Judge: judge,
		Bullets: rec.Bullets[:0], Wounds: rec.Wounds[:0], Bodies: rec.poses,
	}}
	rec.search = verdict.TargetFinder{Tracer: r.tracer, Shooter: rec.Shooter}
	if u.player != nil {
		rec.RTT = u.player.conn.rtt.Round(100 * time.Microsecond)
		rec.Stalled = r.recovering(u.player)
		if u.player.evidence {
			rec.asker = u.player
		}
	}
	return rec
}

// emitVerdict ends a record.
func (r *Room) emitVerdict(rec *record) {
	if found := &rec.search; found.Target.Relation != verdict.NoTarget {
		rec.Target = found.Target
		if rec.Target.Relation != verdict.Unreached { // which is named as it was then
			who := r.who(rec.Target.Body, rec.Target.Time)
			rec.Target.ID, rec.Target.Name = who.ID, who.Name
		}
		rec.keep(&found.Body)
	}
	r.records.given++
	rec.Number = r.records.given
	if r.cfg.Hooks.Judged != nil {
		r.cfg.Hooks.Judged(&rec.Verdict)
	}
	r.explain(rec)
	r.records.spare = append(r.records.spare, rec)
}

// who names the owner of a body at a moment. Its id may have passed to another since.
func (r *Room) who(id sim.BodyID, at sim.Time) verdict.Player {
	u := r.units[id]
	switch {
	case u.player == nil:
		return verdict.Player{Body: id, Name: r.cfg.Game.Kinds[r.world.Status(id).Kind].Name, Team: u.team}
	case at < u.player.joined.Time():
		return verdict.Player{Body: id, Name: "former player"}
	}
	return verdict.Player{Body: id, ID: u.player.playerID, Name: u.player.name, Team: u.team}
}

// keep adds a pose to those that were tested, unless its body has one there.
func (rec *record) keep(body *history.Body) {
	if !slices.ContainsFunc(rec.Bodies, func(b history.Body) bool { return b.ID == body.ID }) {
		rec.Bodies = append(rec.Bodies, *body)
	}
}

// sighted notes where a shot was aimed from and along what, and between which two
// aims its shooter was turning.
func (rec *record) sighted(camera geom.Vec3, aim, before, after geom.Aim) {
	turn := geom.Segment{A: before.Dir(), B: after.Dir()}
	rec.Camera = camera
	rec.Aim = aim
	if dir := aim.Dir(); aim != before && aim != after {
		rec.AimGap = min(dir.Angle(turn.A), dir.Angle(turn.B))
		if nearest := turn.Nearest(dir); nearest != (geom.Vec3{}) {
			rec.AimGap = min(rec.AimGap, dir.Angle(nearest))
		}
		rec.AimGap = rec.AimGap.Round(16)
	}
}

// scanned notes the scene that a hitscan shot's bullets have ended in, as of a moment.
func (r *Room) scanned(rec *record, scene *ballistics.Scene, at sim.Time) {
	if !r.wanted(rec) {
		return
	}
	rec.search.Scan(&rec.Verdict, r.cfg.Game.Weapons[rec.Weapon].Range, scene, at)
	if rec.Blended {
		rec.Bodies = scene.Bodies
	}
	for i := range rec.Bullets {
		if b := &rec.Bullets[i]; b.Met == weapons.Hit {
			rec.keep(scene.Body(b.Body))
		}
	}
}

// flown notes a step of a projectile, up to an impact.
func (r *Room) flown(f *projectile, to *ballistics.Bullet, impact weapons.Impact, scene *ballistics.Scene) {
	bodies := scene.Approached(geom.Segment{A: f.now.Pos, B: to.Pos}, f.within)
	if bodies == (ballistics.Candidates{}) && impact.Result != weapons.Hit {
		return
	}
	f.within = 0
	if f.record != nil && r.wanted(f.record) {
		f.record.search.PassStep(int(f.index), &f.now, to, impact, scene, bodies)
		f.within = f.record.search.Within()
	}
}

// ended notes the end of a projectile's last step, at a moment. scene is nil if its
// flight was cut short. After a shot's last bullet, the verdict is given.
func (r *Room) ended(f *projectile, ray geom.Ray, impact weapons.Impact, scene *ballistics.Scene, at sim.Time) {
	rec := f.record
	if rec == nil {
		return
	}
	b := &rec.Bullets[f.index]
	b.SetEnd(&ballistics.Outcome{Ray: ray, Flown: f.now.Flown, Impact: impact}, scene)
	b.End = b.End.Float32()
	b.Landed = at
	switch {
	case scene == nil:
		b.Met = weapons.Launched
	case b.Met == weapons.Hit:
		rec.search.Meet(int(f.index), b, scene, at)
		rec.keep(scene.Body(b.Body))
	case b.Met == weapons.Wall:
		rec.search.PassEnclosed(int(f.index), b, ray.Dir, scene, at)
		rec.search.LookBehind(int(f.index), geom.Ray{Origin: b.End, Dir: ray.Dir}, shieldDepth, scene, at)
	}
	f.record = nil
	rec.flying--
	if rec.flying > 0 {
		return
	}
	f.filing.noteExtrapolated(&rec.search.Target, rec.search.Body.Stint)
	if r.wanted(rec) {
		r.path = rec.search.Unreached(&rec.Verdict, r.stints.ended, &r.cfg.Game.Weapons[f.weapon].Projectile, r.Rate(), r.path)
	}
	f.filing.noteKilledByClaim(&rec.search.Target, rec.search.Body.Stint)
	r.emitVerdict(rec)
}

// wounded notes what became of a wound. rec may be nil.
func (r *Room) wounded(rec *record, w *hit, result weapons.Result, damage int, fatal bool) {
	if rec == nil {
		return
	}
	for i := range rec.Wounds {
		if same := &rec.Wounds[i]; same.Victim.Body == w.victim && same.Result == result {
			same.Damage = min(same.Damage, weapons.Fatal-damage) + damage
			same.Fatal = same.Fatal || fatal
			return
		}
	}
	rec.Wounds = append(rec.Wounds, verdict.Wound{
		Victim: r.who(w.victim, w.at), Kind: w.kind, Hitbox: w.hitbox,
		Result: result, Damage: damage, Fatal: fatal, Own: w.victim == rec.search.Shooter.Body,
	})
}

// beginClaim starts the record of a claim, before it does any damage. f is its shot, or nil.
func (r *Room) beginClaim(p *player, c *claim, f *claimableShot, outcome message.Outcome) *record {
	rec := r.begin(p.unit, c.shot, r.bench.judge)
	placed := c.placed && c.pos.Float32().Finite()
	if f != nil {
		own := rec.Verdict
		rec.Verdict = f.verdict
		rec.Tick = own.Tick
		rec.RTT = own.RTT
		rec.Bullets = own.Bullets
		rec.Wounds = own.Wounds
		rec.Bodies = own.Bodies
		rec.Stalled = rec.Stalled || own.Stalled
	}
	rec.Claim = &rec.claim
	rec.claim.Outcome = outcome
	if placed {
		rec.claim.Pos = c.pos
	}
	rec.Target.Bullet = c.bullet
	if c.named >= sim.MaxBodies || r.units[c.named] == nil {
		return rec
	}
	body := r.world.Body(c.named)
	at := r.now.Time()
	if outcome == message.TargetDead && f != nil { // and its id may have been taken since
		at = rec.Used.Time()
	}
	looks := r.looks(r.units[c.named], body)
	rec.Target = verdict.Target{Relation: verdict.Named, Player: r.who(c.named, at), Kind: looks.Kind, Hitbox: c.hitbox, Bullet: c.bullet, Time: r.now.Time()}
	if outcome == message.TooFar && f != nil && placed {
		rec.Target.Ended = r.endNear(c.named, rec.Used.From.Time(), c.pos, c.slack(f))
	}
	if r.world.Present().Has(c.target) {
		rec.keep(&history.Body{ID: c.named, Looks: looks, Pose: body.Pose()})
		if placed {
			rec.Target.Gap = verdict.RoundLength(min(c.pos.Dist(body.Pos), math.MaxFloat32))
		}
	}
	return rec
}

// giveClaims gives the verdicts on the claims that the shadow judge has now answered,
// or never will, or else on all.
func (r *Room) giveClaims(all bool) {
	r.records.waiting = slices.DeleteFunc(r.records.waiting, func(rec *record) bool {
		m := rec.filing.mark(rec.Target.Bullet, rec.Target.Body)
		if !m.reckoned && r.now < rec.filing.until && !all {
			return false
		}
		rec.claim.Opinion, rec.claim.Miss = m.opinion, m.miss
		if m.extrapolated != nil && m.opinion != verdict.Unweighed {
			rec.Target.Ended = m.extrapolated.ended
			rec.Target.Extrapolated = true
			rec.filing.noteKilledByClaim(&rec.Target, m.claimedStint)
		}
		r.emitVerdict(rec)
		return true
	})
}

// flushVerdicts gives the verdicts that are still open: those of earlier rounds, or all.
func (r *Room) flushVerdicts(all bool) {
	if all {
		r.endRoundForProjectiles()
	}
	for _, f := range r.flights.flying {
		if all || f.round != r.round {
			r.ended(f, geom.Ray{Origin: f.now.Pos}, weapons.Impact{Target: sim.Nobody}, nil, f.now.Time)
		}
	}
	r.giveClaims(true)
}
