package wire

import (
	"bytes"
	"errors"
	"testing"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/message"
)

func TestPiecesJoinToTheEvent(t *testing.T) {
	var joiner PieceJoiner
	for size, frames := range map[int]int{1: 1, pieceBytes: 1, pieceBytes + 1: 2, 2 * pieceBytes: 2, MaxWelcome: 3} {
		event := make([]byte, size)
		for i := range event {
			event[i] = byte(typeWelcome + i%251)
		}
		sent := 0
		for piece := range Pieces(event) {
			sent++
			joined, whole, err := joiner.Add(piece)
			if err != nil || len(piece) > transport.MaxEvent || whole != (sent == frames) || whole && !bytes.Equal(joined, event) {
				t.Fatalf("%d bytes: frame %d has %d, and gives %d, %v, %v", size, sent, len(piece), len(joined), whole, err)
			}
		}
		if sent != frames {
			t.Errorf("%d bytes take %d frames, want %d", size, sent, frames)
		}
	}
}

func TestPiecesBeyondTheLimitAreMalformed(t *testing.T) {
	var joiner PieceJoiner
	var err error
	for piece := range Pieces(make([]byte, MaxWelcome+1)) {
		_, _, err = joiner.Add(piece)
	}
	if !errors.Is(err, ErrMalformed) {
		t.Errorf("got %v", err)
	}
}

func TestKindsThatShareACharacterSendItOnce(t *testing.T) {
	track := sim.Track{Rotations: make([][4]int16, 100), Positions: [][3]int32{{1, -2, 3}}}
	shared := sim.Kind{Shape: sim.Shape{Character: &sim.Character{Clips: []sim.Clip{{Tracks: []sim.Track{track}}}}}}
	encode := func(kinds ...sim.Kind) []byte {
		return AppendEvent(nil, &message.Welcome{Version: Version, Game: message.Game{Kinds: kinds}})
	}
	payload := encode(sim.Kind{}, shared, shared)
	if alone := encode(sim.Kind{}, shared, sim.Kind{}); len(payload) != len(alone) {
		t.Errorf("two kinds take %d bytes, and one %d", len(payload), len(alone))
	}
	kinds := parseEvent(t, payload, 0).(*message.Welcome).Game.Kinds
	equal(t, shared.Shape.Character, kinds[1].Shape.Character)
	if kinds[0].Shape.Character != nil || kinds[2].Shape.Character != kinds[1].Shape.Character {
		t.Errorf("the kinds are %+v", kinds)
	}
}
