package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/hindsight/hindsight/transport/link"
)

// linkFlags impair the UDP packets beneath QUIC, or a WebSocket. A flag that is given replaces that part of the named link.
type linkFlags struct {
	Link string `placeholder:"wifi|mobile|congested" help:"Start from a link as some players have it. The flags below change it."`

	RTT     *time.Duration `placeholder:"D" help:"Add this round-trip time, such as 100ms."`
	Jitter  *time.Duration `placeholder:"D" help:"Add a uniform 0 to D to each packet, in each direction."`
	Loss    *percent       `placeholder:"PERCENT" help:"Drop this share of packets, in each direction."`
	LossRun *packetRange   `placeholder:"N[-N]" help:"Drop that share in runs of so many packets, such as 4-8."`

	Stall        *durationRange `placeholder:"D[-D]" help:"Hold both directions for so long, such as 100ms-300ms, then release all."`
	StallEvery   *time.Duration `placeholder:"D" help:"The mean time from one stall to the next (default 3s)."`
	Queue        *time.Duration `placeholder:"D" help:"Fill and drain a queue that adds up to D to the round trip."`
	QueueEvery   *time.Duration `placeholder:"D" help:"The mean time from one filling to the next (default 10s)."`
	Reroute      *time.Duration `placeholder:"D" help:"Change to a route whose round trip is D longer, and back."`
	RerouteEvery *time.Duration `placeholder:"D" help:"The mean time from one change of route to the next (default 20s)."`

	Seed uint64 `default:"1" placeholder:"N" help:"Seed of the link and of the players (default 1)."`
}

func (f *linkFlags) conditions() (link.Conditions, error) {
	var c link.Conditions
	if f.Link != "" {
		named, err := link.Named(f.Link)
		if err != nil {
			return c, fmt.Errorf("--link: %w", err)
		}
		c = named
	}
	c.Seed = f.Seed
	override(&c.RTT, f.RTT)
	override(&c.Jitter, f.Jitter)
	if f.Loss != nil {
		c.Loss = float64(*f.Loss) / 100
	}
	override(&c.LossRun, (*link.Run)(f.LossRun))
	if f.Stall != nil {
		c.Stall.Min = f.Stall.least
		c.Stall.Max = f.Stall.most
	}
	override(&c.Stall.Every, f.StallEvery)
	override(&c.Queue.Delay, f.Queue)
	override(&c.Queue.Every, f.QueueEvery)
	override(&c.Reroute.Delay, f.Reroute)
	override(&c.Reroute.Every, f.RerouteEvery)
	return c, cmp.Or(f.checkRanges(c), f.checkEffect(c))
}

func override[T any](value, given *T) {
	if given != nil {
		*value = *given
	}
}

func (f *linkFlags) checkRanges(c link.Conditions) error {
	const shortestPeriod = 100 * time.Millisecond

	period := func(flag string, given *time.Duration, otherwise, least time.Duration) error {
		override(&otherwise, given)
		return inRange(flag, otherwise, max(least, shortestPeriod), time.Hour)
	}
	var loss percent
	override(&loss, f.Loss)
	return cmp.Or(
		inRange("--rtt", c.RTT, 0, 2*time.Second),
		inRange("--jitter", c.Jitter, 0, time.Second),
		inRange("--loss", loss, 0, 100),
		inRange("--loss-run", c.LossRun.Max, 0, 1000),
		inRange("--stall", c.Stall.Max, 0, 5*time.Second),
		inRange("--queue", c.Queue.Delay, 0, 2*time.Second),
		inRange("--reroute", c.Reroute.Delay, 0, 2*time.Second),
		period("--stall-every", f.StallEvery, cmp.Or(c.Stall.Every, link.DefaultStallEvery), c.Stall.Max),
		period("--queue-every", f.QueueEvery, cmp.Or(c.Queue.Every, link.DefaultQueueEvery), 4*c.Queue.Delay),
		period("--reroute-every", f.RerouteEvery, cmp.Or(c.Reroute.Every, link.DefaultRerouteEvery), 0),
	)
}

// checkEffect refuses a flag that would do nothing for want of another. An explicit 0 is taken as meant.
func (f *linkFlags) checkEffect(c link.Conditions) error {
	switch {
	case f.LossRun != nil && f.Loss == nil && c.Loss == 0:
		return errors.New("--loss-run needs --loss, the share of packets to drop")
	case f.StallEvery != nil && f.Stall == nil && c.Stall.Max == 0:
		return errors.New("--stall-every needs --stall, the length of a stall")
	case f.QueueEvery != nil && f.Queue == nil && c.Queue.Delay == 0:
		return errors.New("--queue-every needs --queue, the delay of the full queue")
	case f.RerouteEvery != nil && f.Reroute == nil && c.Reroute.Delay == 0:
		return errors.New("--reroute-every needs --reroute, the delay that the longer route adds")
	}
	return nil
}

// packetRange is a flag typed as 6 or as 4-8.
type packetRange link.Run

func (r *packetRange) UnmarshalText(text []byte) error {
	first, last := splitRange(string(text))
	least, errLeast := strconv.Atoi(first)
	most, errMost := strconv.Atoi(last)
	if errLeast != nil || errMost != nil || least > most || least < 1 && most > 0 {
		return fmt.Errorf("%q is not a number of packets or a rising range from 1 up, such as 6 or 4-8", text)
	}
	*r = packetRange{Min: least, Max: most}
	return nil
}

// durationRange is a flag typed as 200ms, 100ms-300ms or 100-300ms.
type durationRange struct{ least, most time.Duration }

func (r *durationRange) UnmarshalText(text []byte) error {
	const digits = "0123456789."

	first, last := splitRange(string(text))
	if strings.Trim(first, digits) == "" {
		first += strings.TrimLeft(last, digits)
	}
	least, errLeast := time.ParseDuration(first)
	most, errMost := time.ParseDuration(last)
	if errLeast != nil || errMost != nil || least > most {
		return fmt.Errorf("%q is not a duration or a rising range, such as 200ms or 100ms-300ms", text)
	}
	*r = durationRange{least, most}
	return nil
}

// splitRange returns the two ends of a range. A single value is both.
func splitRange(text string) (first, last string) {
	first, last, isRange := strings.Cut(strings.ReplaceAll(text, "–", "-"), "-")
	if !isRange {
		last = first
	}
	return strings.TrimSpace(first), strings.TrimSpace(last)
}
