package wire

import "iter"

// MaxWelcome is the most bytes of a welcome. It is the one event that may take several frames of the stream.
// It is sent all at once, so it must fit a session's backlog with the events that follow it.
const MaxWelcome = 176_000

// pieceBytes is how much of an event one piece has. With its two bytes of header it fits a frame.
const pieceBytes = 65_000

// Pieces yields the frames that carry an event: the event itself if it fits one. Each is valid until the next.
func Pieces(event []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if len(event) <= pieceBytes {
			yield(event)
			return
		}
		var piece []byte
		for len(event) > 0 {
			size := min(len(event), pieceBytes)
			piece = append(piece[:0], typePiece, byte(bit(size == len(event))))
			piece = append(piece, event[:size]...)
			event = event[size:]
			if !yield(piece) {
				return
			}
		}
	}
}

// PieceJoiner puts together what [Pieces] has cut. The zero value is ready to use.
type PieceJoiner struct{ joined []byte }

// Add takes in a frame of the stream. whole reports whether that was an event, or the last piece of one.
func (j *PieceJoiner) Add(frame []byte) (event []byte, whole bool, err error) {
	if len(frame) == 0 || frame[0] != typePiece {
		return frame, true, nil
	}
	if len(frame) < 2 || len(j.joined)+len(frame)-2 > MaxWelcome {
		return nil, false, ErrMalformed
	}
	j.joined = append(j.joined, frame[2:]...)
	if frame[1] == 0 {
		return nil, false, nil
	}
	event = j.joined
	j.joined = nil
	return event, true, nil
}
