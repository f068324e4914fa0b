package jsonwire

import (
	"strings"
	"unicode/utf8"
)

// Frag is one piece of a message that is too large for a datagram. The texts of
// the pieces of one ID, in order, are that message's JSON.
type Frag struct {
	ID    int64  `json:"id"`
	Index int64  `json:"i"`
	Count int64  `json:"n"`
	Text  string `json:"d"`
}

func (Frag) kind() string { return "frag" }

const (
	maxFrags = 16 // pieces of one message
	// maxPartial is how many messages may be incomplete at once. One more pushes
	// out the oldest.
	maxPartial = 16
)

// Split returns the datagrams that carry a message: itself if it fits one, and
// otherwise its pieces under an id that the sender has not used lately.
func Split(payload []byte, sender string, id int64) (datagrams [][]byte) {
	if len(payload) <= MaxDatagram {
		return [][]byte{payload}
	}
	room := MaxDatagram - len(Append(nil, Frag{ID: id, Index: 100, Count: 100}, sender, 0))
	var texts []string
	for text := string(payload); text != ""; {
		n := min(room, len(text))
		for n < len(text) && !utf8.RuneStart(text[n]) || len(marshal(text[:n]))-2 > room {
			n -= max((len(marshal(text[:n]))-2-room)/6, 1) // an escape takes at most 6 bytes
		}
		texts = append(texts, text[:n])
		text = text[n:]
	}
	for i, text := range texts {
		datagrams = append(datagrams, Append(nil, Frag{id, int64(i), int64(len(texts)), text}, sender, 0))
	}
	return datagrams
}

// Joiner puts one sender's pieces together. The zero value is ready to use.
type Joiner struct {
	partial [maxPartial]partial
	started int
}

type partial struct {
	id, count int64
	texts     [maxFrags]string
	have      uint16 // a bit for each piece
	size      int
}

// Add takes in a piece, and returns its message if that is now whole. It does
// so once, however often the pieces come.
func (j *Joiner) Add(f Frag) (payload []byte, err error) {
	switch {
	case f.Count > maxFrags:
		return nil, ErrTooLarge
	case f.Index < 0 || f.Index >= f.Count:
		return nil, ErrMalformed
	}
	p := j.find(f)
	if p.have>>f.Index&1 != 0 {
		return nil, nil
	}
	p.size += len(f.Text)
	if p.size > MaxMessage {
		return nil, ErrTooLarge
	}
	p.texts[f.Index] = f.Text
	p.have |= 1 << f.Index
	if int64(p.have) != 1<<p.count-1 {
		return nil, nil
	}
	return []byte(strings.Join(p.texts[:], "")), nil
}

func (j *Joiner) find(f Frag) *partial {
	for i := range j.partial {
		if p := &j.partial[i]; p.id == f.ID && p.count == f.Count {
			return p
		}
	}
	j.started++
	p := &j.partial[j.started%maxPartial]
	*p = partial{id: f.ID, count: f.Count}
	return p
}
