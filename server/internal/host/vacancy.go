package host

// This file lets whoever opened a room for certain players close it once they are gone.

// Ended returns a channel that is closed once the room has.
func (h *Host) Ended() <-chan struct{} { return h.ended }

// HasPeople reports whether anybody but spectators and bots has a seat.
func (c Control) HasPeople() bool {
	r := c.host.room
	for id := range r.Everyone().All() {
		if !r.IsSpectator(id) && !r.IsBot(id) {
			return true
		}
	}
	return false
}

// CloseIfVacant closes the room after this call, unless a person plays there or a seat is held.
// It reports whether the room will close. No other call or hello reaches it in between.
func (c Control) CloseIfVacant() bool {
	h := c.host
	if h.Permanent() || c.HasPeople() || h.room.HeldSeats() > 0 {
		return false
	}
	h.closeReason = "empty"
	return true
}
