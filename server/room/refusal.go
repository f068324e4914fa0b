package room

import (
	"github.com/hindsight/hindsight/server/refusal"
)

// Refusal is a reason why a message was refused.
type Refusal = refusal.Reason

// Refusals counts refusals.
type Refusals = refusal.Counts

// The reasons.
const (
	BadDatagram  = refusal.BadDatagram
	BadEvent     = refusal.BadEvent
	UnknownType  = refusal.UnknownType
	NoHello      = refusal.NoHello
	WrongVersion = refusal.WrongVersion
	Full         = refusal.Full
	BadAck       = refusal.BadAck
	StaleInput   = refusal.StaleInput
	LateInput    = refusal.LateInput
	EarlyInput   = refusal.EarlyInput
	WrongGame    = refusal.WrongGame
	PingTooHigh  = refusal.PingTooHigh
	OverLimit    = refusal.OverLimit
	Flood        = refusal.Flood
	BadTicket    = refusal.BadTicket
	BadResume    = refusal.BadResume
	Banned       = refusal.Banned
	Unavailable  = refusal.Unavailable
	TooLarge     = refusal.TooLarge
	TooDeep      = refusal.TooDeep
	NotFinite    = refusal.NotFinite
	OldSeq       = refusal.OldSeq
	BadID        = refusal.BadID
	TooFastPose  = refusal.TooFastPose
	Implausible  = refusal.Implausible
)
