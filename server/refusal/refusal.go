// Package refusal names the reasons why a room does not act on a message.
package refusal

// Reason is why a room did not act on a message. A refused shot has none of these:
// its ack gives the reason.
type Reason uint8

// The reasons. Those marked "closes" also end the sender's connection.
const (
	BadDatagram  Reason = iota // it does not parse
	BadEvent                   // it does not parse, or is not a client's to send; closes in the binary dialect
	UnknownType                // perhaps from a later version
	NoHello                    // something else came first, or nothing in time; a binary event closes
	WrongVersion               // closes
	Full                       // closes
	BadAck                     // it acknowledges a snapshot that has not been made
	StaleInput                 // from an earlier life or round, as a few always are after a spawn
	LateInput                  // its tick has run
	EarlyInput                 // further ahead than a client may run
	WrongGame                  // closes
	PingTooHigh                // closes
	OverLimit                  // too frequent, or a custom event that is too large
	Flood                      // it kept exceeding the message rate; closes
	BadTicket                  // closes
	BadResume                  // its token is that of no seat
	Banned                     // closes
	Unavailable                // the server takes no new players now; closes
	NotAdmitted                // by the rules; closes

	// These are the legacy dialect's.
	TooLarge    // the message, or an id in it
	TooDeep     // its JSON is nested too deeply
	NotFinite   // a number is not finite, or a place is beyond any level
	OldSeq      // its seq is not above the last on its channel
	BadID       // hello's id is missing or taken; closes
	TooFastPose // further from the last than the unit's top speed allows
	Implausible // another's death, or a crash that cannot have happened

	reasonCount
)

// Counts counts refusals by reason.
type Counts [reasonCount]uint64

func (r Reason) String() string {
	if r >= reasonCount {
		return "unknown"
	}
	return [reasonCount]string{
		"bad_datagram", "bad_event", "unknown_type", "no_hello", "wrong_version",
		"full", "bad_ack", "stale_input", "late_input", "early_input",
		"wrong_game", "ping_too_high", "over_limit",
		"flood", "bad_ticket", "bad_resume", "banned", "unavailable", "not_admitted",
		"too_large", "too_deep", "not_finite", "old_seq", "bad_id", "too_fast_pose", "implausible",
	}[r]
}

// Routine reports whether an honest client causes r now and then.
func (r Reason) Routine() bool { return r == StaleInput || r == LateInput || r == OldSeq }
