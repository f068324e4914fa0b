package abi

import (
	"github.com/hindsight/hindsight/client/core"
)

var series = internal(record("Series", "Sums up samples that are never negative.",
	field("count", integer, func(s core.Series) int { return s.Count }, "Of the samples."),
	field("sum", number, func(s core.Series) float64 { return s.Sum }, "Of the samples."),
	field("max", number, func(s core.Series) float64 { return s.Max }, "The greatest sample."),
))

var totalsType = internal(record("Totals", "The connection's figures since the client joined.",
	field("syncBytes", series, func(s *core.Stats) core.Series { return s.SyncBytes }, "Bytes of each snapshot received."),
	field("updBytes", series, func(s *core.Stats) core.Series { return s.UpdBytes }, "Bytes of each datagram of input sent."),
	field("eventBytes", series, func(s *core.Stats) core.Series { return s.EventBytes }, "Bytes of each event received."),
	field("rtt", series, func(s *core.Stats) core.Series { return s.RTT }, "Seconds from sending an input to reading its acknowledgement."),
	field("inputAge", series, func(s *core.Stats) core.Series { return s.InputAge },
		"Seconds from making an input to the server's running it."),
	field("facingError", series, facingErrorInRadians, "Radians between the current aim and the aim last sent, each frame."),
	field("correction", series, func(s *core.Stats) core.Series { return s.Correction },
		"Metres by which a snapshot moved the predicted body, for each that did."),
	field("snapshots", integer, func(s *core.Stats) int { return s.Snapshots }, "Snapshots that arrived whole."),
	field("lost", integer, func(s *core.Stats) int { return s.Lost }, "Snapshots that did not, though a later one has."),
	field("claims", integer, func(s *core.Stats) int { return s.Claims }, "Hits that the client has claimed."),
	field("rejected", integer, func(s *core.Stats) int { return s.Rejected }, "Claims that the server rejected."),
	field("missed", integer, func(s *core.Stats) int { return s.Missed }, "Ticks that ran without this client's input."),
))

func facingErrorInRadians(s *core.Stats) core.Series {
	return core.Series{Count: s.FacingError.Count, Sum: s.FacingError.Sum * degree, Max: s.FacingError.Max * degree}
}
