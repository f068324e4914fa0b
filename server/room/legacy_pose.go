package room

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/legacy"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// track is what a legacy client has reported of its unit.
type track struct {
	pose  jsonwire.Pose
	speed float64  // within its top speed
	life  sim.Life // that pose belongs to
	at    sim.Tick // when it came; 0 before the first
	stale bool     // it may be from the life before

	credit  float64 // the metres that it could have moved by then, and did not
	stalled float64 // those of them that it may keep until the poses from a stall have all arrived

	// The last place that it named in any life, true or not, and when.
	named   geom.Vec3
	namedAt sim.Tick
}

const (
	// speedSlack covers a client whose clock or integration runs a little fast.
	speedSlack = 1.1
	// speedBank is how much movement can be saved up, for poses that arrive in a bunch.
	speedBank = 300 * time.Millisecond
	// poseGap is the longest that a steady client leaves between two poses, one being lost.
	poseGap = 120 * time.Millisecond
	// poseOutage is the longest run of lost datagrams that a round may start in.
	poseOutage = 500 * time.Millisecond
)

func (r *Room) unitOf(id sim.BodyID) *legacy.Unit { return &r.legacy.Units[r.world.Status(id).Kind] }

func (r *Room) seconds(ticks sim.Tick) float64 { return float64(ticks) / float64(r.Rate()) }

// placed reports whether a player has reported a pose in its present life.
func (r *Room) placed(p *player) bool {
	t := &p.conn.legacy.track
	return t.at != 0 && t.life == r.world.Status(p.id).Life
}

// legacyUpd takes in a reported pose. The first of a life is taken as it comes.
func (r *Room) legacyUpd(p *player, m jsonwire.Upd) {
	t := &p.conn.legacy.track
	pos := geom.Vec3(m.Pos)
	unit := r.unitOf(p.id)
	stale := r.fromLastLife(p, pos)
	lethal := r.lethal(unit, pos)
	t.named = pos
	t.namedAt = r.now
	if !r.world.Alive().Has(p.id) || lethal && (stale || !r.inRound(p)) {
		return
	}
	bank := float64(unit.TopSpeed * speedBank.Seconds())
	if !r.recovering(p) {
		t.stalled = 0
	}
	bank += t.stalled
	credit := bank
	if r.placed(p) && !t.stale {
		credit = t.credit + float64(speedSlack*unit.TopSpeed*r.seconds(r.now-t.at)) - pos.Dist(geom.Vec3(t.pose.Pos))
	}
	if credit < 0 && r.bench.judge == message.ShadowJudge {
		p.docket.tally.RefusedPoses++
	}
	if credit < 0 && r.strict() {
		p.conn.refuse(TooFastPose)
		return
	}

	pose := r.poseOf(p) // a pose without its angles keeps the last ones
	pose.Pos = m.Pos
	if unit.Ground && m.Turret != nil {
		pose.Turret = m.Turret
	} else if !unit.Ground && m.Quat != nil {
		pose.Quat = m.Quat
	}
	t.pose = pose.Rounded()
	t.speed = min(max(m.Speed, 0), unit.TopSpeed)
	t.credit = min(max(credit, 0), bank)
	t.life = r.world.Status(p.id).Life
	t.at = r.now
	t.stale = stale
	body := t.pose.Body()
	body.Pos = pos // unrounded, since claims are measured from it
	r.world.Put(p.id, body)
	if lethal {
		r.harm(p, weapons.Fatal)
	}
}

// creditStall lets a unit's poses cover the way that it went in the ticks that a stall lost.
func (r *Room) creditStall(p *player, lost sim.Tick) {
	t := &p.conn.legacy.track
	t.stalled = float64(speedSlack * r.unitOf(p.id).TopSpeed * r.seconds(lost))
	t.credit += t.stalled
}

// lethal reports whether a unit dies of being at a place.
func (r *Room) lethal(unit *legacy.Unit, pos geom.Vec3) bool {
	return pos.Z < r.Level().KillZ() || unit.Floor != nil && pos.Z <= *unit.Floor ||
		unit.Range > 0 && math.Sqrt(float64(pos.X*pos.X)+float64(pos.Y*pos.Y)) > unit.Range
}

// fromLastLife reports whether a pose may have left before its client heard of the
// new round. Poses carry no round, so it is known by coming soon after the spawn and
// carrying on from the ones before. It neither kills nor counts as the life's first.
func (r *Room) fromLastLife(p *player, pos geom.Vec3) bool {
	t := &p.conn.legacy.track
	rate := r.Rate()
	soon := r.now-p.born <= rate.Ticks(2*p.conn.rtt+poseOutage)
	silence := r.now - t.namedAt
	follows := t.namedAt != 0 && silence <= rate.Ticks(poseOutage+poseGap) &&
		pos.Dist(t.named) <= r.unitOf(p.id).TopSpeed*(r.seconds(silence)+poseGap.Seconds())
	return (!r.placed(p) || t.stale) && soon && follows
}

// poseOf returns a unit's pose as last reported, or else as it was spawned.
func (r *Room) poseOf(p *player) jsonwire.Pose {
	if r.placed(p) {
		return p.conn.legacy.track.pose
	}
	return jsonwire.PoseOf(r.world.Body(p.id).Pose(), r.unitOf(p.id).Ground).Rounded()
}

// legacySync sends the frame that has just been recorded.
func (r *Room) legacySync() {
	l := r.legacy
	if l.playing.Len() == 0 {
		return
	}
	rest := jsonwire.Sync{Tick: int64(r.now), Units: l.states[:0], Score: l.score, Round: l.round, Over: !l.running()}
	for id := range r.seated.And(r.world.Present()).All() {
		p := r.units[id].player
		status := r.world.Status(id)
		rest.Units = append(rest.Units, jsonwire.State{ID: p.playerID, Pose: r.poseOf(p), Health: status.Health, Alive: status.Alive()})
	}
	l.states = rest.Units
	for more := true; more; more = len(rest.Units) > 0 {
		var part jsonwire.Sync
		part, rest = rest.Cut()
		l.datagrams++
		r.legacyDatagram(l.playing, part, l.datagrams)
	}
}
