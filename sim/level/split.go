package level

import "math"

// bins is one more than the planes that are tried along an axis.
const bins = 64

// splitPlane separates the items below a bin from the rest. The zero value is none.
type splitPlane struct {
	binning
	bin         int
	left, right gridBox
	cost        float64
}

// binning assigns items to bins by their centres along an axis.
type binning struct {
	axis  int
	least int64
	scale int64 // bins per unit of length, times 2⁴⁰
}

func (r *binning) binOf(it *item) int { return int((it.centre(r.axis) - r.least) * r.scale >> 40) }

// splitFinder holds the scratch space for finding split planes.
type splitFinder struct {
	boxes, above [bins]gridBox // of each bin, and of all from it on
	counts       [bins]int
}

// cheapest finds none if all centres coincide.
func (c *splitFinder) cheapest(items []item) (best splitPlane) {
	used := min(bins, len(items)) // most ranges are short, and empty bins would take their time
	for axis := range 3 {
		least := int64(math.MaxInt64)
		most := int64(math.MinInt64)
		for i := range items {
			centre := items[i].centre(axis)
			least = min(least, centre)
			most = max(most, centre)
		}
		if least < most {
			c.improve(&best, items, binning{axis: axis, least: least, scale: int64(used) << 40 / (most - least + 1)}, used)
		}
	}
	return best
}

// improve replaces best with any cheaper plane between the first used bins of r.
func (c *splitFinder) improve(best *splitPlane, items []item, r binning, used int) {
	empty := emptyGridBox()
	for bin := range used {
		c.boxes[bin] = empty
		c.counts[bin] = 0
	}
	for i := range items {
		bin := r.binOf(&items[i])
		c.boxes[bin].add(&items[i].box)
		c.counts[bin]++
	}
	above := empty
	for bin := used - 1; bin > 0; bin-- {
		above.add(&c.boxes[bin])
		c.above[bin] = above
	}

	below := empty
	count := 0
	for bin := 1; bin < used; bin++ {
		if c.counts[bin-1] == 0 {
			continue
		}
		below.add(&c.boxes[bin-1])
		count += c.counts[bin-1]
		if count == len(items) {
			return
		}
		cost := float64(below.area()*float64(count)) + float64(c.above[bin].area()*float64(len(items)-count))
		if best.cost == 0 || cost < best.cost {
			*best = splitPlane{binning: r, bin: bin, left: below, right: c.above[bin], cost: cost}
		}
	}
}
