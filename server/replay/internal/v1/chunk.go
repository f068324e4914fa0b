package v1

// Chunk is about a second of a recording.
type Chunk struct {
	Frames   []Frame
	Events   []Event
	Verdicts []Verdict
}

// chunkReader has what later items of a chunk are coded against. All of it starts from zero.
type chunkReader struct {
	*reader
	game *Game

	frameTick int64
	present   [maxBodies / 64]uint64 // the bodies of the last frame
	tracks    [maxBodies]track

	eventTick int64

	verdictNumber int64
	verdictTick   int64
	players       [maxBodies]Player // as last named
	lastShots     [maxBodies]int64
}

// DecodeChunk decodes the inflated payload of a chunk of the recording that has this header.
func (h *Header) DecodeChunk(payload []byte) (*Chunk, error) {
	r := &reader{rest: payload}
	items := &chunkReader{reader: r, game: &h.Game}
	c := &Chunk{
		Frames:   list(r, upTo(r, maxFrames), items.frame),
		Events:   list(r, upTo(r, maxItems), items.event),
		Verdicts: list(r, upTo(r, maxItems), items.verdict),
	}
	if r.failed || len(r.rest) > 0 {
		return nil, ErrMalformed
	}
	return c, nil
}
