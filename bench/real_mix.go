package bench

import "github.com/hindsight/hindsight/weapons"

// A weapon's share of the shots goes by its rate of fire, held within these bounds. So
// a beam, whose shots cost nothing, fires at most four times as many as a rocket launcher.
const leastRate, mostRate = 1, 4 // shots a second

// mixOf returns how many of some shots each weapon fires.
func mixOf(specs []weapons.Spec, shots int) []int {
	weights := make([]float64, len(specs))
	for i := range specs {
		weights[i] = min(max(1/specs[i].Interval.Seconds(), leastRate), mostRate)
	}
	// Each shot goes to the weapon that is furthest below its share, so each gets one before any gets two.
	mix := make([]int, len(specs))
	for range shots {
		next := 0
		for i := range mix {
			if float64(mix[i])/weights[i] < float64(mix[next])/weights[next] {
				next = i
			}
		}
		mix[next]++
	}
	return mix
}
