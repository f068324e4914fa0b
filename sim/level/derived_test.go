package level

import (
	"sync"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
)

func TestWhatIsDerivedIsBuiltOnceForEachLevelAndType(t *testing.T) {
	box := geom.Box{Max: geom.Vec3{X: 1, Y: 1, Z: 1}}.Triangles()
	whole := mustNew(t, box[:])
	half := mustNew(t, box[:6])
	builds := 0
	count := func(l *Level) int {
		builds++
		return l.Len()
	}
	var rooms sync.WaitGroup
	for range 8 {
		rooms.Go(func() { Derive(whole, count) })
	}
	rooms.Wait()
	all := Derive(whole, count)
	some := Derive(half, count)
	if all != 12 || some != 6 || builds != 2 {
		t.Errorf("got %d and %d triangles in %d builds", all, some, builds)
	}
	if hash := Derive(whole, (*Level).Hash); hash != whole.Hash() {
		t.Errorf("another type has the value %v", hash)
	}
}
