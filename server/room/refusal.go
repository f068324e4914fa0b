package room

// Refusal is why a room did not act on a message. A refused shot is no Refusal:
// its ack gives the reason.
type Refusal uint8

// The reasons. Those marked "closes" also end the sender's connection.
const (
	BadDatagram  Refusal = iota // it does not parse
	BadEvent                    // it does not parse, or is not a client's to send; closes
	UnknownType                 // perhaps from a later version
	NoHello                     // something else came first, or nothing in time; an event closes
	WrongVersion                // closes
	Full                        // closes
	BadAck                      // it acknowledges a snapshot that has not been made
	StaleInput                  // from an earlier life or round, as a few always are after a spawn
	LateInput                   // its tick has run
	EarlyInput                  // further ahead than message.MaxInputLead
	WrongGame                   // closes
	PingTooHigh                 // closes
	OverLimit                   // a custom event or speech that is too large or too frequent

	refusalCount
)

// Refusals counts refusals by reason.
type Refusals [refusalCount]uint64

func (r Refusal) String() string {
	return [refusalCount]string{
		"bad_datagram", "bad_event", "unknown_type", "no_hello", "wrong_version",
		"full", "bad_ack", "stale_input", "late_input", "early_input",
		"wrong_game", "ping_too_high", "over_limit",
	}[r]
}

// Routine reports whether an honest client causes r now and then.
func (r Refusal) Routine() bool { return r == StaleInput || r == LateInput }
