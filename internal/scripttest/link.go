package scripttest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hindsight/hindsight/transport/link"
)

// linkFigures is the type LinkConditions of api.d.ts.
type linkFigures struct {
	RTT, Jitter     float64
	Loss, Duplicate float64
	LossRun         link.Run
	Stall           struct{ Min, Max, Every float64 }
	Queue, Reroute  struct{ Delay, Every float64 }
}

// parseLink reads the JSON of a link's name or figures.
func parseLink(text string) (link.Conditions, error) {
	var name string
	if json.Unmarshal([]byte(text), &name) == nil {
		return link.Named(name)
	}
	var f linkFigures
	if err := decodeJSON(text, &f); err != nil {
		return link.Conditions{}, fmt.Errorf("the link: %w", err)
	}
	c := link.Conditions{
		RTT:       duration(f.RTT),
		Jitter:    duration(f.Jitter),
		Loss:      f.Loss,
		LossRun:   f.LossRun,
		Duplicate: f.Duplicate,
		Stall:     link.Stall{Min: duration(f.Stall.Min), Max: duration(f.Stall.Max), Every: duration(f.Stall.Every)},
		Queue:     link.Queue{Delay: duration(f.Queue.Delay), Every: duration(f.Queue.Every)},
		Reroute:   link.Reroute{Delay: duration(f.Reroute.Delay), Every: duration(f.Reroute.Every)},
	}
	return c, f.check()
}

// check has the bounds of the flags of "hindsight bots".
func (f *linkFigures) check() error {
	const (
		shortestPeriod = 0.1
		longestPeriod  = 3600
	)
	for _, figure := range []struct {
		name, unit         string
		value, least, most float64
		optional           bool
	}{
		{"rtt", " seconds", f.RTT, 0, 2, false},
		{"jitter", " seconds", f.Jitter, 0, 1, false},
		{"loss", "", f.Loss, 0, 1, false},
		{"duplicate", "", f.Duplicate, 0, 1, false},
		{"lossRun.min", " packets", float64(f.LossRun.Min), 0, 1000, false},
		{"lossRun.max", " packets", float64(f.LossRun.Max), float64(f.LossRun.Min), 1000, false},
		{"stall.min", " seconds", f.Stall.Min, 0, 5, false},
		{"stall.max", " seconds", f.Stall.Max, f.Stall.Min, 5, false},
		{"stall.every", " seconds", f.Stall.Every, max(shortestPeriod, f.Stall.Max), longestPeriod, true},
		{"queue.delay", " seconds", f.Queue.Delay, 0, 2, false},
		{"queue.every", " seconds", f.Queue.Every, shortestPeriod, longestPeriod, true},
		{"reroute.delay", " seconds", f.Reroute.Delay, 0, 2, false},
		{"reroute.every", " seconds", f.Reroute.Every, shortestPeriod, longestPeriod, true},
	} {
		absent := figure.optional && figure.value == 0
		if !absent && (figure.value < figure.least || figure.value > figure.most) {
			return fmt.Errorf("the link's %s is %v, and must be from %v to %v%s", figure.name, figure.value, figure.least, figure.most, figure.unit)
		}
	}
	return nil
}

// decodeJSON reads an argument of a test, and words its errors for one who wrote no JSON.
func decodeJSON(text string, into any) error {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s has the wrong type: %s", cmp.Or(wrong.Field, "it"), wrong.Value)
	}
	if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}

func duration(seconds float64) time.Duration {
	return time.Duration(seconds * float64(time.Second)).Round(time.Microsecond)
}
