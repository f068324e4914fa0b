package native

import (
	"math/rand/v2"
	"testing"

	"github.com/hindsight/hindsight/sim"
)

func TestARankingGivesTheLeast(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		count := random.IntN(sim.MaxBodies + 1)
		n := random.IntN(count+3) - 1
		var r ranking
		var want sim.BodySet
		for id, rank := range random.Perm(count) {
			r.add(sim.BodyID(id), float64(rank))
			want.Put(sim.BodyID(id), rank < n)
		}
		if got := r.first(n); got != want {
			t.Fatalf("the first %d of %d are %x, want %x", n, count, got, want)
		}
	}
}

func TestAShortlistKeepsTheFirstOfARanking(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for count := range sim.BodyID(40) {
		var all ranking
		var few shortlist
		for id := range count {
			rank := float64(random.IntN(20))
			all.add(id, rank)
			few.add(id, rank)
		}
		want := all.first(alwaysNear)
		if got := few.bodies(); got != want {
			t.Errorf("of %d: got %v, want %v", count, got, want)
		}
	}
}
