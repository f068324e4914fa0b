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
	// Hold is how long a body stays shown after it was last found face to face with its viewer.
	Hold = 400 * time.Millisecond
	// briefHold is the same after any other sight, which may be from a place that the viewer never goes to.
	briefHold = 250 * time.Millisecond
	// recheck is how long before the end of a hold the pair is tested again, so that one miss does not end it.
	recheck = 100 * time.Millisecond
	// Touch is the gap in metres, for bodies of a person's size, within which two are always shown to each other.
	Touch = 1.5
	// crowdedPairs is the number of viewers times bodies above which a room is tested more coarsely.
	crowdedPairs = 2500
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
	kind    *build
	stint   sim.Stint // as of the last update
	imposed uint8     // likewise
	outline outline
	pairs   []pair // with each lower id

	looked        bool
	due           sim.Tick // of its next look
	work          int64    // that its last look took
	lag           sim.Time // that it allowed for
	eyes, cameras viewpoints
	eyesPressing  bool // they allow for a press
	eyesMetProp   bool
	others        sim.BodySet // for which it has an answer
	unseen        sim.BodySet
	behindProps   sim.BodySet // those that a prop helps to hide
}

// inside reports whether a prop has shut on the body. That prop is then not there for it, as for its shots.
func (b *tracked) inside(prop *sim.Prop) bool { return b.kind.Shape.Inside(prop, b.Pos, b.Lowered()) }

// Culler is the line of sight of one room. It belongs to one goroutine.
type Culler struct {
	scenery
	schedule
	builds      []build // by kind
	thirdPerson bool
	camera      weapons.Camera
	maxLag      sim.Time
	hold        sim.Tick
	briefHold   sim.Tick
	recheck     sim.Tick

	bodies           [sim.MaxBodies]*tracked
	present, viewers sim.BodySet
	propsChanged     bool
	crowded          bool

	// Scratch space.
	probe     probe
	shaft     shaft
	search    paneSearch
	hitboxes  []geom.Capsule
	obstacles obstacles
}

// Prepare does the work of [New] that all cullers of a level share.
func Prepare(l *level.Level) { wallsOf(l) }

func wallsOf(l *level.Level) *wallTree {
	return level.Derive(l.For(level.Sight), func(opaque *level.Level) *wallTree { return newWallTree(findWalls(opaque)) })
}

// New returns the culler of a game in a level. entities may be nil.
func New(game *message.Game, l *level.Level, entities *sim.Entities) *Culler {
	const usualProps, usualTriangles = 32, 192

	rate := game.TickRate
	opaque := l.For(level.Sight)
	c := &Culler{
		scenery:     scenery{level: l, opaque: opaque, covers: game.Physics.Covers, entities: entities, rate: rate},
		schedule:    newSchedule(rate, game.PublishEvery),
		thirdPerson: game.Physics.Perspective == sim.ThirdPerson,
		camera:      game.Camera,
		maxLag:      rate.Time(max(MaxLag, game.MaxRewind)),
		hold:        rate.Ticks(Hold),
		briefHold:   rate.Ticks(briefHold),
		recheck:     rate.Ticks(recheck),
	}
	c.walls = wallsOf(l)
	c.found = make([]sim.Prop, 0, usualProps+len(c.covers))
	c.probe.scenery = &c.scenery
	c.probe.faces = make([]geom.Triangle, 0, usualProps)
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

// Forget has the next body or viewer with an id start afresh, even if it comes before the next update.
func (c *Culler) Forget(id sim.BodyID) {
	c.present.Put(id, false)
	c.viewers.Put(id, false)
}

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
	c.crowded = viewers.Len()*present.Len() > crowdedPairs
	jumped, surprised := c.findSurprises(present, viewers)
	c.startUpdate(c.work, c.passWork(viewers), viewers.Len(), jumped.Len())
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
		b.kind = &c.builds[b.Status.Kind]
		b.Pressing = b.Pressing || c.crowded // where a look for each press would cost too much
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
