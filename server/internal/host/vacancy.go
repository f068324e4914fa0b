package host

// This file lets whoever opened a room for certain players close it once they are gone.

// Ended returns a channel that is closed once the room has.
func (h *Host) Ended() <-chan struct{} { return h.ended }

// CloseIfVacant closes the room after this call, unless a person is there or a seat is held.
// It reports whether the room will close. No other call or hello reaches it in between.
func (c Control) CloseIfVacant() bool {
	h := c.host
	people := h.room.Everyone().Without(h.room.Bots())
	if h.Permanent() || people.Len() > 0 || h.room.HeldSeats() > 0 {
		return false
	}
	h.closeReason = "empty"
	return true
}
