package wire

// Epoch is 0 from the first welcome of a connection, and moves on with each later one. Every datagram but speech has
// it in the four bits above its type, so that one from before a change of game is not taken for one after it.
type Epoch uint8

const epochShift = 4

// Stamp puts the epoch in a datagram that has just been encoded.
func (e Epoch) Stamp(datagram []byte) { datagram[0] |= byte(e) << epochShift }

// Open returns a datagram as it was encoded, or false if it is of another epoch. It leaves the datagram as it is, and may use scratch.
func (e Epoch) Open(datagram []byte, scratch *[]byte) (opened []byte, current bool) {
	if e == 0 || len(datagram) == 0 || IsVoice(datagram) {
		return datagram, true
	}
	stamp := byte(e) << epochShift
	if datagram[0]>>epochShift<<epochShift != stamp {
		return nil, false
	}
	*scratch = append((*scratch)[:0], datagram...)
	(*scratch)[0] &^= stamp
	return *scratch, true
}

// Next returns the epoch after e. It is never 0 again, which stands for a connection that has seen no change.
func (e Epoch) Next() Epoch { return e%(1<<epochShift-1) + 1 }
