package level

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
)

// Release 1.0.0 baked testdata/v1.hslv. It must never be written again.
func TestTheFirstBakedFormatOpensWhole(t *testing.T) {
	baked, err := os.ReadFile("testdata/v1.hslv")
	if err != nil {
		t.Fatal(err)
	}
	l, err := Parse(baked)
	if err != nil {
		t.Fatal(err)
	}

	// Rooms and recordings name a level by its hash.
	if got := l.Hash().String(); got != "8a149aa2939b90405c6c0bcf1b4e6521352e802df8a889c0ecce76eb84146335" {
		t.Errorf("the hash is %s", got)
	}
	if !bytes.Equal(l.Bake(), baked) {
		t.Error("it bakes to other bytes, so a client would get a level with another hash")
	}
	if want := (geom.Box{Min: at(-12, -6, -2.25), Max: at(8, 6, 4.5)}); l.Bounds() != want || l.KillZ() != -12.25 {
		t.Errorf("the bounds are %v, and the kill plane is at %v", l.Bounds(), l.KillZ())
	}
	spawns := []Spawn{
		{Pos: at(-3.5, 1.25, 0), Yaw: geom.QuarterTurn},
		{Pos: at(4, -2, 0.5), Yaw: -geom.QuarterTurn / 2},
	}
	if !slices.Equal(l.Spawns(), spawns) {
		t.Errorf("the spawns are %v, want %v", l.Spawns(), spawns)
	}
	triangles := []geom.Triangle{
		{A: at(-8, -6, 0), B: at(8, -6, 0), C: at(8, 6, 0)},
		{A: at(-8, -6, 0), B: at(8, 6, 0), C: at(-8, 6, 0)},
		{A: at(8, -6, 0), B: at(8, 0, 4.5), C: at(8, 6, 0)},
		{A: at(-8, 6, 0), B: at(-8, -6, 0), C: at(-12, 0, -2.25)},
	}
	got := slices.Collect(l.Triangles())
	if len(got) != len(triangles) {
		t.Errorf("got %d triangles, want %d", len(got), len(triangles))
	}
	for _, want := range triangles {
		if !slices.Contains(got, want) {
			t.Errorf("the triangle %v is not among %v", want, got)
		}
	}
	hit, ok := l.Cast(geom.Ray{Origin: at(0, 0, 1), Dir: at(1, 0, 0)}, 100)
	if !ok || hit.Distance != 8 {
		t.Errorf("a ray at the wall 8 m away gives %v, %t", hit, ok)
	}
}
