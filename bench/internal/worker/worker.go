// Package worker runs the two ends of a network benchmark as processes, each on its own cores.
//
// A worker talks in lines of JSON. It reads an [Order] and answers with a [Ready]. It then
// answers each further line with its [Totals], and exits when its input ends.
package worker

import (
	"bufio"
	"encoding/json"
	"io"
	"time"

	"github.com/hindsight/hindsight/bench/internal/bare"
)

// An Order says what a worker is to be.
type Order struct {
	Stack    string `json:"stack"`
	Clients  int    `json:"clients"`
	TickRate int    `json:"tickRate"`
	// Server is whom the clients join. Without it the worker is the server.
	Server *Ready `json:"server"`
	// Up and Down are what a bare stack moves.
	Up   bare.Load `json:"up"`
	Down bare.Load `json:"down"`
	// Profile is a file for a CPU profile, which runs from the first totals to the second.
	Profile string `json:"profile"`

	// PeerFolder has the game of the Colyseus peer.
	PeerFolder string `json:"peerFolder"`
	// ShotRate is how many shots each of its clients fires in a second.
	ShotRate float64 `json:"shotRate"`
	// With Shots, they fire that many in all at the edges of hitboxes, which they draw ViewDelayMs in the past, and keep a [Score].
	Shots       int   `json:"shots"`
	ViewDelayMs int64 `json:"viewDelayMs"`
}

// Ready says that a server is listening, or that all clients have joined.
type Ready struct {
	Address    string   `json:"address"`
	CertHashes []string `json:"certHashes"`
}

// Totals are a worker's running counts. Each kind fills in those that it knows.
type Totals struct {
	At time.Time `json:"at"`

	// A server's. Ticks are the mean over its rooms.
	Ticks     float64 `json:"ticks"`
	LateTicks float64 `json:"lateTicks"`
	Shots     float64 `json:"shots"`
	Hits      float64 `json:"hits"`
	Allocs    float64 `json:"allocs"`
	LiveBytes float64 `json:"liveBytes"` // of heap and stacks, beyond those before the first room

	// The clients'. Dropped is how many have lost their seats, or never had one.
	Up      Flow    `json:"up"`
	Down    Flow    `json:"down"`
	Dropped float64 `json:"dropped"`
	Cause   string  `json:"cause"`  // of the first of those, if it is known
	Metres  float64 `json:"metres"` // that they have moved over the ground
	Score   Score   `json:"score"`
}

// Score is how the shots of clients compare with their server's verdicts.
type Score struct {
	Shots         int     `json:"shots"`
	Edges         int     `json:"edges"`
	PredictedHits int     `json:"predictedHits"`
	Settled       int     `json:"settled"`
	Agreed        int     `json:"agreed"`  // on the part of the body, or on a miss
	Granted       int     `json:"granted"` // predicted hits that the server counted on the same body
	Clamped       int     `json:"clamped"`
	Falls         int     `json:"falls"`
	RewindMs      float64 `json:"rewindMs"` // summed over those settled
}

// Flow is what has gone one way.
type Flow struct {
	Messages    float64 `json:"messages"` // inputs or snapshots
	Bytes       float64 `json:"bytes"`    // of those and of events
	Packets     float64 `json:"packets"`
	PacketBytes float64 `json:"packetBytes"`
}

// Serve is a worker's side of the talk. start carries out the order.
func Serve(in io.Reader, out io.Writer, start func(Order) (Ready, func() (Totals, error), error)) error {
	lines := bufio.NewScanner(in)
	answers := json.NewEncoder(out)
	var order Order
	lines.Scan()
	if err := json.Unmarshal(lines.Bytes(), &order); err != nil {
		return err
	}
	ready, count, err := start(order)
	if err != nil {
		return err
	}
	for err = answers.Encode(ready); err == nil && lines.Scan(); {
		var totals Totals
		totals, err = count()
		if err == nil {
			err = answers.Encode(totals)
		}
	}
	return err
}
