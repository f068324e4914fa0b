package match

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/internal/claims"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// SceneCache is the past as one sort of client drew it. Many projectiles fly through the
// same moments, so it keeps each scene that it builds.
type SceneCache struct {
	match    *Match
	smoothed *history.SmoothedPoses // nil for a client that interpolates
	// A projectile meets bodies from early before its own moment, along length of their way.
	early, length sim.Time

	scenes history.Ring[cachedScene]
	// between is the last scene of a moment between two ticks, at which a projectile's lifetime ended.
	between cachedScene
	log     claims.SceneLog
	other   []history.Body // scratch space, as large as each scene
}

type cachedScene struct {
	time sim.Time
	ballistics.Scene
}

// NewSceneCache returns a cache for clients that draw smoothed poses, or with nil, that interpolate.
//
// A client tests a frame's step against bodies as they stand at its end, which is up
// to a frame on. One that smooths also gives a new snapshot the whole of its first frame,
// which is up to a frame more, of which its view already allows for a third. The sum
// of the two is seldom near either end, so its window spans 1/6 to 10/6 of a frame.
func (m *Match) NewSceneCache(smoothed *history.SmoothedPoses) *SceneCache {
	frame := m.Rate().Time(m.cfg.Clients.Frame)
	c := &SceneCache{match: m, smoothed: smoothed, length: frame, scenes: history.NewRing[cachedScene](m.History.Span())}
	if smoothed != nil {
		c.early = frame / 6
		c.length = frame * 3 / 2
	}
	return c
}

// Interpolated returns the cache for clients that interpolate.
func (m *Match) Interpolated() *SceneCache { return m.interpolated }

// HitscanScene returns the bodies as they were drawn at a moment, without cover. It is valid until the next shot.
func (c *SceneCache) HitscanScene(t sim.Time) *ballistics.Scene {
	scene := &c.match.scratch.shot
	*scene = ballistics.Scene{Bodies: c.appendDrawn(scene.Bodies[:0], t)}
	return scene
}

// has reports whether history reaches far enough for the scene at a moment.
func (c *SceneCache) has(t sim.Time) bool {
	newest := c.match.History.Newest()
	return newest != nil && t-c.early+c.length <= newest.Tick.Time()
}

// at returns the scene for a projectile's step to a moment that the cache has.
func (c *SceneCache) at(t sim.Time) *ballistics.Scene {
	if cached := c.scenes.Get(t.Tick()); cached != nil && cached.time == t {
		return &cached.Scene
	}
	if bodies := c.match.World.Present().Len(); bodies > cap(c.other) {
		c.reserve(2 * bodies)
	}
	cached := &c.between
	if t == t.Tick().Time() {
		cached = c.scenes.Put(t.Tick())
	}
	cached.time = t
	c.build(&cached.Scene, t)
	return &cached.Scene
}

func (c *SceneCache) build(scene *ballistics.Scene, t sim.Time) {
	from := t - c.early
	scene.Bodies = c.appendDrawn(scene.Bodies[:0], from)
	scene.SetAt(c.match.props(), t)
	c.other = c.appendDrawn(c.other[:0], from-sim.OneTick)
	scene.Moved = history.Moves(scene.Moved[:0], scene.Bodies, c.other)
	scene.SweptBy = scene.SweptBy[:0]
	if c.length > 0 {
		c.other = c.appendDrawn(c.other[:0], from+c.length)
		scene.SweptBy = history.Moves(scene.SweptBy, scene.Bodies, c.other)
		for i := range scene.SweptBy {
			scene.SweptBy[i] = scene.SweptBy[i].Scale(-1)
		}
	}
	c.match.tracer.Index(scene)
}

// reserve makes room in every scene at once, so that none allocates when its turn comes.
func (c *SceneCache) reserve(bodies int) {
	c.other = make([]history.Body, 0, bodies)
	for tick := range c.match.History.Span() {
		c.scenes.Put(tick).Reserve(bodies)
	}
	c.between.Reserve(bodies)
	c.scenes.Clear()
}

// appendDrawn appends the bodies as they were drawn at a moment.
func (c *SceneCache) appendDrawn(dst []history.Body, t sim.Time) []history.Body {
	if c.smoothed != nil {
		return c.smoothed.At(dst, t)
	}
	past := c.match.History
	return past.Rewind(dst, past.ViewAt(t, c.match.Game.MaxSpan()))
}

// fillPresent fills a scene with the living bodies as they are now.
func (m *Match) fillPresent(scene *ballistics.Scene) {
	scene.Bodies = scene.Bodies[:0]
	scene.Moved = scene.Moved[:0]
	for id := range m.World.Alive().All() {
		u := m.units[id]
		scene.Bodies = append(scene.Bodies, m.presentBody(u))
		scene.Moved = append(scene.Moved, u.moved)
	}
}

func (m *Match) props() ballistics.PropSource {
	return ballistics.PropSource{Physics: &m.Game.Physics, Rate: m.Rate(), Entities: m.Entities}
}
