package bench

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
)

// landmark is a door, a breakable, a thin wall, a jump pad, a ladder or water.
type landmark struct {
	pos   geom.Vec3
	solid bool // so shooters go only to places around it
	// door says that shooters spend longer there, and stay at their places, so that it keeps opening and closing.
	door bool
}

// landmarksOf returns a room's landmarks, each followed by the nearest of those that are left.
func landmarksOf(cfg *room.Config) (landmarks []landmark) {
	for _, placed := range cfg.Entities.Placed {
		if cfg.Game.Entities[cfg.Game.EntityKind(placed.Kind)].Blocks != 0 {
			landmarks = append(landmarks, landmark{pos: placed.Pos, solid: true, door: placed.Door != nil})
		}
	}
	for _, volume := range cfg.Level.Volumes() {
		if volume.Damage == 0 && (volume.Launch != geom.Vec3{} || volume.Climb > 0 || volume.Swim > 0) {
			box := volume.Bounds()
			landmarks = append(landmarks, landmark{pos: box.Min.Lerp(box.Max, 0.5).Flat().Up(box.Min.Z)})
		}
	}
	landmarks = append(landmarks, thinWallsOf(cfg.Level)...)
	for i := 1; i < len(landmarks); i++ {
		from := landmarks[i-1].pos
		nearest := slices.MinFunc(landmarks[i:], func(a, b landmark) int { return cmp.Compare(a.pos.Dist(from), b.pos.Dist(from)) })
		at := i + slices.Index(landmarks[i:], nearest)
		landmarks[i], landmarks[at] = landmarks[at], landmarks[i]
	}
	return landmarks
}

// obstaclesOf returns the solid entities that do not open, which routes go round as they do walls.
func obstaclesOf(cfg *room.Config) (obstacles []nav.Obstacle) {
	const detour = 100 // metres for each one through it

	for _, placed := range cfg.Entities.Placed {
		kind := &cfg.Game.Entities[cfg.Game.EntityKind(placed.Kind)]
		if kind.Blocks&level.Bodies == 0 || placed.Door != nil {
			continue
		}
		box := kind.Box
		if placed.Part != 0 {
			box = cfg.Level.Parts()[placed.Part-1].Mesh.Bounds()
		}
		obstacles = append(obstacles, nav.Obstacle{Bounds: turned(box, placed.Yaw).Shift(placed.Pos), Detour: detour})
	}
	return obstacles
}

// turned returns the bounds of a box that is turned about Z.
func turned(box geom.Box, yaw geom.Angle) geom.Box {
	turn := geom.Aim{Yaw: yaw}
	bounds := geom.BoxAt(turn.Rotate(box.Min))
	for _, face := range box.Triangles() {
		bounds = bounds.With(turn.Rotate(face.A)).With(turn.Rotate(face.B)).With(turn.Rotate(face.C))
	}
	return bounds
}

// tour takes a shooter from one landmark to the next, with the others of its group. Left to
// themselves they would fight where they first met, and the benchmark would measure only that place.
type tour struct {
	landmarks []landmark
	at        int // the index of the one that it is at, or on its way to
	opaque    *level.Level
	graph     *nav.Graph
	rand      *rand.Rand

	route     nav.Route
	place     geom.Vec3     // where that ends
	turnBegan time.Duration // of that landmark
	pauseEnd  time.Duration
}

// steer returns the way to run, or zero while the shooter is free to dodge where it is.
// It goes to the landmark itself, and to places on every side of it.
func (t *tour) steer(now time.Duration, pos geom.Vec3) (dir geom.Vec3, jump bool) {
	const leash = 1.5 // metres that it may dodge from its place by a door

	if len(t.landmarks) == 0 {
		return geom.Vec3{}, false
	}
	here := t.landmarks[t.at]
	stay := 12 * time.Second
	pause := 2 * time.Second // from setting out for one place to the next
	if here.door {
		stay *= 5
		pause *= 6
	}
	switch {
	case now >= t.turnBegan+stay:
		t.turnBegan += stay
		t.at = (t.at + 1) % len(t.landmarks)
		t.route = nav.Route{Obstacles: t.route.Obstacles}
		t.pauseEnd = now
	case !t.route.Done():
	case now >= t.pauseEnd:
		t.place = here.pos
		if here.solid || t.rand.IntN(3) > 0 {
			t.place = t.placeAround(here.pos)
		}
		t.route.Plan(now, t.graph, pos, t.place)
		t.pauseEnd = now + pause
	case here.door && pos.Dist(t.place) > leash:
		t.route.Plan(now, t.graph, pos, t.place)
	}
	return t.route.Steer(now, pos)
}

// restart has a shooter that has respawned set out afresh.
func (t *tour) restart(now time.Duration) {
	t.route = nav.Route{Obstacles: t.route.Obstacles}
	t.pauseEnd = now
}

// placeAround returns a place with a clear line past a landmark, or else the landmark.
func (t *tour) placeAround(landmark geom.Vec3) geom.Vec3 {
	const (
		nearest, furthest = 6, 9 // metres
		tries             = 5000
	)
	for range tries {
		place := t.graph.Place(t.rand.Uint64())
		beyond := place.Lerp(landmark, 1.5)
		if d := place.Dist(landmark); d >= nearest && d <= furthest && passes(t.opaque, place.Up(1.5), beyond.Up(1.5)) {
			return place
		}
	}
	return landmark
}
