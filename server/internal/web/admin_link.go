package web

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/internal/host"
	"github.com/hindsight/hindsight/transport/link"
)

// The worst link that the route will make. A connection survives all of it at
// once, so that its player can undo it.
const (
	maxLinkRTTMillis     = 1000
	maxLinkJitterMillis  = 250
	maxLinkLossPercent   = 50
	maxLinkLossRun       = 16
	maxLinkStallMillis   = 500
	maxLinkQueueMillis   = 250
	maxLinkRerouteMillis = 300

	minLinkEveryMillis = 1000
	maxLinkEveryMillis = 3_600_000
)

// linkBody is a request for a link, and the answer. A field that is given replaces that part of the named link.
type linkBody struct {
	Link   string   `json:"link,omitempty"`
	RTT    *float64 `json:"rtt_ms"`
	Jitter *float64 `json:"jitter_ms"`
	Loss   *float64 `json:"loss_percent"`

	LossRun      []int     `json:"loss_run,omitempty"` // the least and the most, or one for both
	Stall        []float64 `json:"stall_ms,omitempty"` // likewise
	StallEvery   *float64  `json:"stall_every_ms,omitempty"`
	Queue        *float64  `json:"queue_ms,omitempty"`
	QueueEvery   *float64  `json:"queue_every_ms,omitempty"`
	Reroute      *float64  `json:"reroute_ms,omitempty"`
	RerouteEvery *float64  `json:"reroute_every_ms,omitempty"`
}

// putLink shapes one player's connection.
func putLink(c host.Control, r *http.Request, body linkBody) (any, error) {
	conditions, err := body.conditions()
	if err != nil {
		return nil, err
	}
	id, err := playerInPath(c, r)
	if err != nil {
		return nil, err
	}
	shaped := c.ShapeLink(id, conditions)
	if !shaped {
		return nil, Conflict(errors.New("that player is not connected over a network"))
	}
	return describeLink(body.Link, conditions), nil
}

func (b *linkBody) conditions() (c link.Conditions, err error) {
	if b.Link != "" {
		c, err = link.Named(b.Link)
	}
	if err := cmp.Or(err, b.check()); err != nil {
		return c, err
	}
	setMillis(&c.RTT, b.RTT)
	setMillis(&c.Jitter, b.Jitter)
	if b.Loss != nil {
		c.Loss = *b.Loss / 100
	}
	if n := len(b.LossRun); n > 0 {
		c.LossRun = link.Run{Min: b.LossRun[0], Max: b.LossRun[n-1]}
	}
	if n := len(b.Stall); n > 0 {
		setMillis(&c.Stall.Min, &b.Stall[0])
		setMillis(&c.Stall.Max, &b.Stall[n-1])
	}
	setMillis(&c.Stall.Every, b.StallEvery)
	setMillis(&c.Queue.Delay, b.Queue)
	setMillis(&c.Queue.Every, b.QueueEvery)
	setMillis(&c.Reroute.Delay, b.Reroute)
	setMillis(&c.Reroute.Every, b.RerouteEvery)
	return c, nil
}

func (b *linkBody) check() error {
	return cmp.Or(
		checkLinkValue("rtt_ms", b.RTT, 0, maxLinkRTTMillis),
		checkLinkValue("jitter_ms", b.Jitter, 0, maxLinkJitterMillis),
		checkLinkValue("loss_percent", b.Loss, 0, maxLinkLossPercent),
		checkLinkRange("loss_run", b.LossRun, maxLinkLossRun),
		checkLinkRange("stall_ms", b.Stall, maxLinkStallMillis),
		checkLinkValue("stall_every_ms", b.StallEvery, minLinkEveryMillis, maxLinkEveryMillis),
		checkLinkValue("queue_ms", b.Queue, 0, maxLinkQueueMillis),
		checkLinkValue("queue_every_ms", b.QueueEvery, minLinkEveryMillis, maxLinkEveryMillis),
		checkLinkValue("reroute_ms", b.Reroute, 0, maxLinkRerouteMillis),
		checkLinkValue("reroute_every_ms", b.RerouteEvery, minLinkEveryMillis, maxLinkEveryMillis),
	)
}

func checkLinkValue(field string, given *float64, least, most int) error {
	if given != nil && (*given < float64(least) || *given > float64(most)) {
		return fmt.Errorf("%s must be from %d to %d", field, least, most)
	}
	return nil
}

func checkLinkRange[T int | float64](field string, ends []T, most T) error {
	if len(ends) > 2 || len(ends) > 0 && (!slices.IsSorted(ends) || ends[0] < 0 || slices.Max(ends) > most) {
		return fmt.Errorf("%s is [least, most], and both must be from 0 to %v", field, most)
	}
	return nil
}

func setMillis(d *time.Duration, millis *float64) {
	if millis != nil {
		*d = time.Duration(*millis * float64(time.Millisecond))
	}
}

// describeLink returns the answer that tells of some conditions. It leaves out those that are off.
func describeLink(name string, c link.Conditions) linkBody {
	const percentDigits = 1e9 // which undo the rounding of a division by 100

	millis := func(d time.Duration) *float64 { return new(float64(d) / float64(time.Millisecond)) }
	b := linkBody{Link: name, RTT: millis(c.RTT), Jitter: millis(c.Jitter), Loss: new(math.Round(100*percentDigits*c.Loss) / percentDigits)}
	if c.LossRun.Max > 0 {
		b.LossRun = []int{c.LossRun.Min, c.LossRun.Max}
	}
	if c.Stall.Max > 0 {
		b.Stall = []float64{*millis(c.Stall.Min), *millis(c.Stall.Max)}
		b.StallEvery = millis(cmp.Or(c.Stall.Every, link.DefaultStallEvery))
	}
	if c.Queue.Delay > 0 {
		b.Queue = millis(c.Queue.Delay)
		b.QueueEvery = millis(cmp.Or(c.Queue.Every, link.DefaultQueueEvery))
	}
	if c.Reroute.Delay > 0 {
		b.Reroute = millis(c.Reroute.Delay)
		b.RerouteEvery = millis(cmp.Or(c.Reroute.Every, link.DefaultRerouteEvery))
	}
	return b
}
