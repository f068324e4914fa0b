package room_test

import (
	"slices"
	"testing"

	"github.com/hindsight/hindsight/server/game"
)

func TestRandomIsEvenAndFollowsFromTheSecret(t *testing.T) {
	const draws = 4000
	draw := func(secret byte) (numbers []float64) {
		cfg, err := game.Load(game.Options{})
		if err != nil {
			t.Fatal(err)
		}
		cfg.Secret[0] = secret
		r := newRoom(t, cfg)
		for range draws {
			numbers = append(numbers, r.Random())
		}
		return numbers
	}
	numbers := draw(1)
	if !slices.Equal(numbers, draw(1)) || numbers[0] == draw(2)[0] {
		t.Error("the numbers do not follow from the secret")
	}
	var quarters [4]int
	for _, n := range numbers {
		quarters[int(n*4)]++
	}
	slices.Sort(numbers)
	if slices.Min(quarters[:]) < 900 || slices.Max(quarters[:]) > 1100 || len(slices.Compact(numbers)) != draws {
		t.Errorf("the quarters have %v, or a number repeats", quarters)
	}
}
