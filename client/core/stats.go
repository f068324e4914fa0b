package core

import "github.com/hindsight/hindsight/sim"

// Stats are a client's figures since it joined.
type Stats struct {
	SyncBytes, UpdBytes, EventBytes Series // one sample a message: received, sent, received

	// RTT is the seconds from sending an input to reading a snapshot that
	// acknowledges it, so it includes the wait for a tick and for a frame.
	RTT Series
	// InputAge is the seconds from an input's tick on the client's clock to the
	// server's running it, taking the way back as half the RTT.
	InputAge Series
	// FacingError is the degrees between the aim in hand and the aim last sent,
	// sampled each frame. It is what the send policy costs.
	FacingError Series
	// Correction is the metres by which a snapshot moved the predicted body, for
	// each that did. Spawns, deaths and teleports do not count.
	Correction Series

	Snapshots, Lost  int // that arrived whole; and that did not, though a later one has
	Claims, Rejected int // hits claimed, and those of them that the server answered with a rejection

	// Missed counts the snapshots whose tick ran without this client's input: the usual
	// cause of a correction. It includes the ticks that a send policy leaves out.
	Missed int

	Skipped int // messages of unknown types, and datagrams that did not parse
}

// Plus returns the figures of two clients together.
func (s Stats) Plus(t Stats) Stats {
	return Stats{
		SyncBytes:   s.SyncBytes.plus(t.SyncBytes),
		UpdBytes:    s.UpdBytes.plus(t.UpdBytes),
		EventBytes:  s.EventBytes.plus(t.EventBytes),
		RTT:         s.RTT.plus(t.RTT),
		InputAge:    s.InputAge.plus(t.InputAge),
		FacingError: s.FacingError.plus(t.FacingError),
		Correction:  s.Correction.plus(t.Correction),
		Snapshots:   s.Snapshots + t.Snapshots,
		Lost:        s.Lost + t.Lost,
		Claims:      s.Claims + t.Claims,
		Rejected:    s.Rejected + t.Rejected,
		Missed:      s.Missed + t.Missed,
		Skipped:     s.Skipped + t.Skipped,
	}
}

// snapshot counts one that has become whole, after the newest so far.
func (s *Stats) snapshot(tick, newest, every sim.Tick) {
	s.Snapshots++
	switch {
	case newest == 0:
	case tick > newest:
		s.Lost += int((tick-newest)/every) - 1
	default:
		s.Lost = max(s.Lost-1, 0)
	}
}

// Series sums up samples that are never negative.
type Series struct {
	Count    int
	Sum, Max float64
}

// Mean returns the mean sample, or 0 if there is none.
func (t Series) Mean() float64 { return t.Sum / float64(max(t.Count, 1)) }

func (t Series) plus(u Series) Series {
	return Series{t.Count + u.Count, t.Sum + u.Sum, max(t.Max, u.Max)}
}

func (t *Series) add(sample float64) { *t = t.plus(Series{1, sample, sample}) }
