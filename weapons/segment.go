package weapons

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// Segment is a stretch of a bullet's way, and what it ends on. The first starts at the shot's origin, and each
// of the others at the Exit of the one before. Those of a projectile are arcs.
type Segment struct {
	// Impact is what it ends on: nothing (Miss), the level or a prop (Wall), or a body (Hit).
	// Its Distance is all that the bullet has flown by then.
	Impact
	Prop    sim.PropID // for Wall: the cover or entity, or 0 for the level
	Surface string     // for Wall: the name of the surface; empty for the plain one, and for a box
	Effect  Effect

	Point  geom.Vec3 // where it ends
	Normal geom.Vec3 // there, on the side that the bullet came from; zero for a Miss
	// Exit is where the bullet goes on from. It is Point unless the bullet Pierced.
	Exit       geom.Vec3
	ExitNormal geom.Vec3 // out of the far side; zero unless it Pierced
	// Thickness is the metres of material that it Pierced, or that it got into before it Stopped.
	Thickness float64
	Left      float64 // the share of its damage that it goes on with; 0 if it Stopped

	Time     sim.Time  // of a projectile: the end of the step in which it got there
	Velocity geom.Vec3 // with which it Bounced off, in m/s
}

// Effect is what the end of a segment did to a bullet.
type Effect uint8

// The effects. Their values are stored in recordings.
const (
	Stopped Effect = iota // it ended there
	Pierced               // it went through
	Bounced
)

func (e Effect) String() string { return [...]string{"stopped", "pierced", "bounced"}[e] }

const (
	// MaxPierced is the most walls and bodies that one bullet goes through. The next one stops it.
	MaxPierced = 8
	// MaxSegments is the most segments that are listed for one bullet. A projectile that bounces
	// more often flies on, and its first bounces and its end are listed.
	MaxSegments = 16
)
