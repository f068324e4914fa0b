package core

import "github.com/hindsight/hindsight/sim"

// Withheld returns the bodies that the latest snapshot says are in the room and does not show:
// those out of the client's sight, and those that the rules hide from it.
func (c *Client) Withheld() sim.BodySet {
	if newest := c.snapshots.Whole(c.interp.newest); newest != nil {
		return newest.Hidden
	}
	return sim.BodySet{}
}
