package sight

// DivideBudget leaves the culler a part of its work for each tick, and returns that.
func (c *Culler) DivideBudget(by int64) int64 {
	c.budget /= by
	return c.budget
}
