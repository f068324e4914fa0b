package weapons

import (
	"testing"

	"pgregory.net/rapid"
)

func TestEachShotPassesOnceInAnyOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var filter ShotFilter
		newest := rapid.SampledFrom([]int{0, 1, 32700, 65400, 65535}).Draw(t, "first")
		filter.First(ShotID(newest))
		seen := map[int]bool{newest: true}
		for _, offset := range rapid.SliceOfN(rapid.IntRange(1-shotWindow, 40), 50, 300).Draw(t, "offsets") {
			shot := newest + offset
			has := filter.Has(ShotID(shot))
			first := filter.First(ShotID(shot))
			if has != seen[shot] || first == seen[shot] {
				t.Fatalf("shot %d: Has is %v and First %v, but seen is %v", shot, has, first, seen[shot])
			}
			seen[shot] = true
			newest = max(newest, shot)
		}
	})
}

func TestAnIDIsNewAgainOnTheNextLap(t *testing.T) {
	for _, stride := range []int{1, 1 << 14} {
		var filter ShotFilter
		for shot := 1; shot < 3<<16; shot += stride {
			if id := ShotID(shot); !filter.First(id) || filter.First(id) {
				t.Fatalf("at a stride of %d, shot %d does not pass exactly once", stride, shot)
			}
		}
	}
}

func TestAShotTooFarBehindToTellIsNotNew(t *testing.T) {
	var filter ShotFilter
	newest := ShotID(100)
	if filter.Has(0) || !filter.First(newest) {
		t.Fatal("the zero filter is not empty")
	}
	if filter.First(newest-256) || !filter.First(newest-255) {
		t.Error("the window is not the latest 256 ids")
	}
}
