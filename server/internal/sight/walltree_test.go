package sight

import (
	"cmp"
	"slices"
	"testing"
)

func TestEqualWallsKeepTheirOrder(t *testing.T) {
	walls := make([]wall, 200)
	var want []*wall
	for i := range walls {
		walls[i].area = float64(i * 7 % 5)
		want = append(want, &walls[i])
	}
	slices.SortStableFunc(want, func(a, b *wall) int { return cmp.Compare(a.area, b.area) })
	if got := sortedBy(walls, func(w *wall) float64 { return w.area }); !slices.Equal(got, want) {
		t.Error("the order is not that of a stable sort")
	}
}
