package room

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// sceneCache is the past as one sort of client drew it. Many bullets fly through the
// same moments, so it keeps each scene that it builds.
type sceneCache struct {
	easer  *history.SmoothedPoses // nil for a client that interpolates
	frame  sim.Time               // how much further on a client can meet a body than it was
	scenes history.Ring[keptScene]
	// between is the last scene of a moment between two ticks, at which a projectile's lifetime ended.
	between keptScene
	log     sceneLog
	other   []history.Body // scratch space, as large as each scene
}

type keptScene struct {
	time sim.Time
	ballistics.Scene
}

// reserve makes room in every scene at once, so that none allocates when its turn comes.
func (p *sceneCache) reserve(bodies int, span sim.Tick) {
	p.other = make([]history.Body, 0, bodies)
	for tick := range span {
		p.scenes.Put(tick).Reserve(bodies)
	}
	p.between.Reserve(bodies)
	p.scenes.Clear()
}

// window returns from how long before its own moment a projectile meets bodies, and
// for how long a stretch of their way.
//
// A client tests a frame's step against bodies as they stand at its end, which is up
// to a frame on. One that eases also gives a new sync the whole of its first frame,
// which is up to a frame more, of which its view already allows for a third. The sum
// of the two is seldom near either end, so the window spans 1/6 to 10/6 of a frame.
func (p *sceneCache) window() (early, length sim.Time) {
	if p.easer == nil {
		return 0, p.frame
	}
	return p.frame / 6, p.frame * 3 / 2
}

// known reports whether history reaches far enough for the scene at a moment.
func (r *Room) known(p *sceneCache, t sim.Time) bool {
	newest := r.history.Newest()
	early, length := p.window()
	return newest != nil && t-early+length <= newest.Tick.Time()
}

// past returns the scene at a moment that is known.
func (r *Room) past(p *sceneCache, t sim.Time) *ballistics.Scene {
	if kept := p.scenes.Get(t.Tick()); kept != nil && kept.time == t {
		return &kept.Scene
	}
	if bodies := r.world.Present().Len(); bodies > cap(p.other) {
		p.reserve(2*bodies, r.history.Span())
	}
	s := &p.between
	if t == t.Tick().Time() {
		s = p.scenes.Put(t.Tick())
	}
	early, length := p.window()
	s.time, s.Bodies = t, r.drawn(s.Bodies[:0], p, t-early)
	s.Covers = r.cfg.Game.Physics.CoversAt(s.Covers[:0], r.Rate(), t, 0, 0)
	p.other = r.drawn(p.other[:0], p, t-early-sim.OneTick)
	s.Moved = history.Moves(s.Moved[:0], s.Bodies, p.other)
	s.SweptBy = s.SweptBy[:0]
	if length > 0 {
		p.other = r.drawn(p.other[:0], p, t-early+length)
		s.SweptBy = history.Moves(s.SweptBy, s.Bodies, p.other)
		for i := range s.SweptBy {
			s.SweptBy[i] = s.SweptBy[i].Scale(-1)
		}
	}
	r.tracer.Index(&s.Scene)
	return &s.Scene
}

// drawn appends the bodies as they were drawn at a moment.
func (r *Room) drawn(dst []history.Body, p *sceneCache, t sim.Time) []history.Body {
	if p.easer != nil {
		return p.easer.At(dst, t)
	}
	return r.history.Rewind(dst, r.history.ViewAt(t, r.cfg.Game.MaxSpan()))
}
