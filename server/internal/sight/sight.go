// Package sight decides which bodies each player could see while it draws the next few snapshots.
// docs/internals/sight.md explains the method. It has no clock, and once warm it allocates nothing.
package sight

import (
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

const (
	// MaxLag is the most lag that is allowed for, unless a game's rewind cap is more.
	MaxLag = 400 * time.Millisecond
	// Hold is how long a body stays shown after it was last found in sight.
	Hold = 400 * time.Millisecond
	// recheck is how long before the end of a hold the pair is tested again, so that one miss does not end it.
	recheck = 150 * time.Millisecond
	// Touch is the gap in metres, for bodies of a person's size, within which two are always shown to each other.
	Touch = 1.5
)

// BodyState is what the culler is told of a body in each update.
type BodyState struct {
	sim.Body
	Status sim.Status
	Muzzle geom.Vec3 // of the weapon in its hand, from the eye
	// Pressing says that its input for this tick, or one of the Known after that, has one of [Culler.SuddenButtons] down.
	Pressing bool
	Known    sim.Tick

	// The rest matters only for a viewer.
	Lag  sim.Time // by which its client's own body is ahead of the others that it draws
	Push float64  // the speed that its own blasts can give it, which its client predicts
	// Exempt are the bodies that it is sent anyway, and that need no test.
	Exempt sim.BodySet
}

// tracked is a body, and what has been worked out for it.
type tracked struct {
	BodyState
	stint   sim.Stint // as of the last update
	imposed uint8     // likewise
	outline outline
	pairs   []pair // with each lower id

	looked        bool
	due           sim.Tick // of its next look
	work          int64    // that its last look took
	eyes, cameras hull
	eyesPressing  bool // they allow for a press
	eyesMetProp   bool
	others        sim.BodySet // that it tests
	unseen        sim.BodySet
	behindProps   sim.BodySet // those that a prop helps to hide
}

// Culler is the line of sight of one room. It belongs to one goroutine.
type Culler struct {
	scenery
	schedule
	builds      []build // by kind
	thirdPerson bool
	camera      weapons.Camera
	maxLag      sim.Time
	hold        sim.Tick
	recheck     sim.Tick

	bodies           [sim.MaxBodies]*tracked
	present, viewers sim.BodySet
	propsChanged     bool

	// Scratch space.
	probe     probe
	shaft     shaft
	hitboxes  []geom.Capsule
	obstacles obstacles
}

// New returns the culler of a game in a level. entities may be nil.
func New(game *message.Game, l *level.Level, entities *sim.Entities) *Culler {
	const usualProps, usualTriangles = 32, 512

	rate := game.TickRate
	opaque := l.For(level.Sight)
	c := &Culler{
		scenery:     scenery{level: l, opaque: opaque, covers: game.Physics.Covers, entities: entities, rate: rate},
		schedule:    newSchedule(rate, game.PublishEvery),
		thirdPerson: game.Physics.Perspective == sim.ThirdPerson,
		camera:      game.Camera,
		maxLag:      rate.Time(max(MaxLag, game.MaxRewind)),
		hold:        rate.Ticks(Hold),
		recheck:     rate.Ticks(recheck),
	}
	c.walls = newWallTree(findWalls(opaque))
	c.found = make([]sim.Prop, 0, usualProps+len(c.covers))
	c.probe.scenery = &c.scenery
	c.obstacles = obstacles{
		scenery:   &c.scenery,
		props:     make([]sim.Prop, 0, usualProps),
		section:   make([]geom.Segment, 0, usualTriangles),
		triangles: make([]geom.Triangle, 0, usualTriangles),
	}
	for i := range game.Kinds {
		c.builds = append(c.builds, newBuild(&game.Kinds[i]))
	}
	return c
}

// Body returns the state of a body, which the caller fills in before each update in which it is present or a viewer.
func (c *Culler) Body(id sim.BodyID) *BodyState {
	if c.bodies[id] == nil {
		c.bodies[id] = &tracked{pairs: make([]pair, id)}
	}
	return &c.bodies[id].BodyState
}

// SuddenButtons returns the buttons that change the velocity of a kind of body at once.
func (c *Culler) SuddenButtons(kind uint8) sim.Buttons { return c.builds[kind].sudden }

// Viewers returns those of the last update.
func (c *Culler) Viewers() sim.BodySet { return c.viewers }

// PropsChanged says that an entity which blocks something has been made, changed or removed since the last update.
func (c *Culler) PropsChanged() { c.propsChanged = true }

// Unseen returns the bodies that a viewer cannot see, as of the last update. Those that are exempt are not among them.
func (c *Culler) Unseen(viewer sim.BodyID) sim.BodySet {
	if !c.viewers.Has(viewer) {
		return c.present
	}
	return c.bodies[viewer].unseen
}

// Update decides what each viewer can see in the snapshot of a tick. A viewer need not be present.
func (c *Culler) Update(now sim.Tick, present, viewers sim.BodySet) {
	c.now = now
	c.startUpdate(c.work, c.passWork(viewers), viewers.Len())
	jumped, surprised := c.findSurprises(present, viewers)
	c.present = present
	c.viewers = viewers

	for id := range c.inTurn(viewers) {
		b := c.bodies[id]
		others := present.Without(b.Exempt)
		others.Put(id, false)
		added := others.Without(b.others).Or(others.And(jumped))
		b.others = others
		b.unseen = b.unseen.And(others)

		outdated := b.Pressing && !b.eyesPressing || c.propsChanged && b.eyesMetProp
		if now >= b.due || outdated || jumped.Or(surprised).Has(id) {
			c.look(id, others)
			continue
		}
		doubtful := surprised
		if c.propsChanged {
			doubtful = doubtful.Or(b.behindProps)
		}
		c.test(id, b.unseen.And(doubtful).Or(added))
	}
	c.propsChanged = false
	c.endUpdate(c.work)
}

// passWork returns what a look of every viewer takes.
func (c *Culler) passWork(viewers sim.BodySet) (work int64) {
	for id := range viewers.All() {
		work += c.bodies[id].work
	}
	return work
}

// findSurprises returns the bodies of which earlier looks no longer hold: those that are new,
// have respawned or were teleported, and those that were pushed or have gone further than they could.
func (c *Culler) findSurprises(present, viewers sim.BodySet) (jumped, surprised sim.BodySet) {
	jumped = present.Without(c.present).Or(viewers.Without(c.viewers))
	for id := range present.Or(viewers).All() {
		b := c.bodies[id]
		strayed := c.now < b.outline.until && (b.Pos.Dist(b.outline.feet) > b.outline.reach || b.Pressing && !b.outline.pressing)
		switch {
		case jumped.Has(id) || b.Status.Stint != b.stint:
			jumped.Put(id, true)
			c.endHolds(id)
		case b.Effects.Imposed != b.imposed || strayed:
			surprised.Put(id, true)
		default:
			continue
		}
		b.stint = b.Status.Stint
		b.imposed = b.Effects.Imposed
		b.outline.until = 0
	}
	return jumped, surprised
}

// endHolds ends the holds to and from a body, which would give its new place away.
func (c *Culler) endHolds(id sim.BodyID) {
	for other, b := range &c.bodies {
		if b != nil && sim.BodyID(other) != id {
			memory, _ := c.pairOf(id, sim.BodyID(other))
			*memory = pair{}
		}
	}
}

// pairOf returns the pair of two bodies, and the index of the first in it.
func (c *Culler) pairOf(viewer, target sim.BodyID) (memory *pair, side int) {
	if viewer < target {
		return &c.bodies[target].pairs[viewer], 0
	}
	return &c.bodies[viewer].pairs[target], 1
}

// look finds a viewer's eyes afresh, and tests some bodies from there.
func (c *Culler) look(viewer sim.BodyID, targets sim.BodySet) {
	b := c.bodies[viewer]
	if c.spent(c.work) {
		c.failOpen(viewer, targets)
		return
	}
	before := c.work
	b.due = c.nextLook(c.now, viewer)
	b.looked = true
	c.placeEyes(b)
	c.test(viewer, targets)
	b.work = c.work - before
}

// test decides anew whether a viewer sees each of some bodies until its next look.
func (c *Culler) test(viewer sim.BodyID, targets sim.BodySet) {
	b := c.bodies[viewer]
	for id := range targets.All() {
		if c.spent(c.work) {
			c.failOpen(viewer, targets)
			return
		}
		targets.Put(id, false)
		c.work += pairWork
		c.stats.Pairs++
		b.unseen.Put(id, !c.shown(viewer, id))
	}
}

// failOpen shows a viewer some bodies that there is no budget left to test, until there is.
func (c *Culler) failOpen(viewer sim.BodyID, targets sim.BodySet) {
	b := c.bodies[viewer]
	b.unseen = b.unseen.Without(targets)
	b.due = c.now
	c.missed(viewer, targets.Len())
}

// shown reports whether a viewer sees a body, is near it, or has lately seen it.
func (c *Culler) shown(viewer, id sim.BodyID) bool {
	memory, side := c.pairOf(viewer, id)
	if c.now+c.recheck < memory.shownUntil[side] {
		return true
	}
	b := c.bodies[viewer]
	target := c.bodies[id]
	switch {
	case c.near(b, target), memory.shownUntil[side] > c.now && c.faceToFace(b, target):
		memory.shownUntil[side] = c.now + c.hold
		memory.shownUntil[1-side] = c.now + c.hold
		return true
	case c.inSight(b, id, memory):
		memory.shownUntil[side] = c.now + c.hold
		return true
	}
	return c.now < memory.shownUntil[side]
}

// near reports whether two bodies could soon touch.
func (c *Culler) near(a, b *tracked) bool {
	first := &c.builds[a.Status.Kind]
	second := &c.builds[b.Status.Kind]
	gap := float64(Touch * max(first.scale, second.scale))
	apart := b.Pos.Sub(a.Pos)
	within := first.Shape.Radius + second.Shape.Radius + gap
	return apart.Flat().Dot(apart) < float64(within*within) && apart.Z < first.Height+gap && -apart.Z < second.Height+gap
}

// faceToFace reports whether the eyes of two bodies see each other now. Most pairs that were in sight need only this one line.
func (c *Culler) faceToFace(a, b *tracked) bool {
	from := c.builds[a.Status.Kind].Shape.EyeOf(a.Body)
	to := c.builds[b.Status.Kind].Shape.EyeOf(b.Body)
	c.probe.begin(from, to, c.now)
	_, open := c.probe.cast(&from, &to)
	return open
}

// inSight tests a body from a viewer's eyes, and then from its cameras.
func (c *Culler) inSight(viewer *tracked, id sim.BodyID, memory *pair) bool {
	target := c.bodies[id]
	if target.outline.until < viewer.due {
		c.placeOutline(target, max(viewer.due, c.outlineUntil(c.now)))
	}
	seen := c.sees(&viewer.eyes, &target.outline, memory, viewer.due)
	metProp := len(c.probe.props) > 0
	if c.thirdPerson && !seen {
		seen = c.sees(&viewer.cameras, &target.outline, memory, viewer.due)
	}
	viewer.behindProps.Put(id, metProp || len(c.probe.props) > 0)
	return seen
}
