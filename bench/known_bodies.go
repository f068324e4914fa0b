package bench

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
)

// knownBodies is the bodies that a client draws, and as it last drew them, those that it has lately stopped being sent.
type knownBodies struct {
	bodies  []history.Body
	drawn   sim.BodySet
	drawnAt [sim.MaxBodies]time.Duration
}

func (k *knownBodies) update(now time.Duration, f *core.Frame) {
	const remembered = 3 * time.Second

	k.drawn = sim.BodySet{}
	for i := range f.Others {
		k.drawn.Put(f.Others[i].ID, true)
		k.drawnAt[f.Others[i].ID] = now
	}
	k.bodies = slices.DeleteFunc(k.bodies, func(b history.Body) bool { return k.drawn.Has(b.ID) || now-k.drawnAt[b.ID] > remembered })
	k.bodies = slices.Insert(k.bodies, 0, f.Others...)
}
