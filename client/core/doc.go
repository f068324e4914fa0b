// Package core is a client without its input and output: the clock, prediction and
// reconciliation, interpolation, the send policy and the tracking of shots. Time is an
// argument, any duration since a fixed moment.
//
// Its owner hands it what arrives with [Client.Datagram] and [Client.Event], and
// calls [Client.Step] once for each frame that it draws. A Client belongs to one
// goroutine.
//
// # Three clocks
//
// Local time is the owner's time, counted in ticks. The client's clock runs ahead of the
// server, so that inputs arrive before their ticks (clock.go). The view runs behind the
// server, so that there are two snapshots to interpolate between (interpolate.go).
// Each is local time plus an offset that a jitter buffer sets (jitterbuffer.go).
//
// # The path of a shot
//
//  1. fireDue (trigger.go) turns the held trigger into shots. [Client.Fire] asks for a single one.
//  2. fire (fire.go) spends a round, predicts the result against the frame on screen, and gives
//     the fire request to the shotTracker. The next [Frame] lists the shot in Fired.
//  3. sendInputs (send.go) repeats the request in each upd, until a snapshot acknowledges its input.
//     If the upds can carry it no longer, resendReliably (shottracker.go) puts it on the stream.
//  4. handleFireAck (receive.go) pairs the server's ack with the shot. The next [Frame] lists it in Settled.
package core
