package inspector

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

// match is what stays in memory of a recording: all but its poses and entities. Only the
// readers of those change once it is read.
type match struct {
	*replay.File
	level    *level.Level
	geometry *geometry
	poses    *poseReader
	entities *entityReader
	balls    ballPaths

	end           sim.Tick // the last before any damage
	lastFrame     sim.Tick
	damage        error
	shots         []indexedVerdict // by tick, and then by number
	kills         []sim.Tick
	names         map[sim.BodyID][]playerName // in order
	longestFlight sim.Time                    // the longest that a projectile flew past its shot's tick
}

// indexedVerdict is a verdict with no pose but its target's, and the End of the chunk that has them.
type indexedVerdict struct {
	verdict.Verdict
	chunk sim.Tick
}

// playerName is a player's name from a tick on.
type playerName struct {
	since sim.Tick
	name  string
}

func readMatch(f *replay.File) (*match, error) {
	l, err := f.Level()
	if err != nil {
		return nil, err
	}
	m := &match{File: f, level: l, geometry: geometryOf(l), end: f.Start, names: map[sim.BodyID][]playerName{}}
	for c, err := range f.Chunks(0) {
		m.damage = err
		if err == nil {
			m.add(c)
		}
	}
	// A projectile's verdict is given when it lands, so numbers are not in the order of time.
	slices.SortFunc(m.shots, func(a, b indexedVerdict) int {
		return cmp.Or(cmp.Compare(a.Tick, b.Tick), cmp.Compare(a.Number, b.Number))
	})
	m.poses = &poseReader{file: f, end: m.end}
	m.entities = &entityReader{file: f, end: m.lastFrame}
	return m, nil
}

func (m *match) add(c *replay.Chunk) {
	m.end = max(m.end, c.End)
	for i := range c.Frames {
		m.lastFrame = max(m.lastFrame, c.Frames[i].Tick)
	}
	for _, e := range c.Events {
		switch event := e.Event.(type) {
		case *message.Joined:
			m.names[event.Player] = append(m.names[event.Player], playerName{e.Tick, event.Name})
		case *message.Kill:
			m.kills = append(m.kills, e.Tick)
		}
	}
	for _, v := range c.Verdicts {
		target := v.TargetBody()
		v.Bodies = nil
		if target != nil {
			v.Bodies = []history.Body{*target}
		}
		v.Contacts = nil
		m.shots = append(m.shots, indexedVerdict{v, c.End})
		for _, b := range v.Bullets {
			m.longestFlight = max(m.longestFlight, b.Landed-v.Tick.Time())
		}
	}
}

// reread returns the whole of a verdict, with its bodies.
func (m *match) reread(e *indexedVerdict) (*verdict.Verdict, error) {
	for c, err := range m.Chunks(e.chunk) {
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(c.Verdicts, func(v verdict.Verdict) bool { return v.Number == e.Number }); i >= 0 {
			return &c.Verdicts[i], nil
		}
	}
	return nil, replay.ErrDamaged
}

// shotsBy returns how many shots were judged by a moment.
func (m *match) shotsBy(t sim.Time) int {
	return sort.Search(len(m.shots), func(i int) bool { return m.shots[i].Tick.Time() > t })
}

// nameOf returns what a body was called at a moment. Ids pass from player to player.
func (m *match) nameOf(b *history.Body, t sim.Time) string {
	names := m.names[b.ID]
	if len(names) == 0 {
		return verdict.Player{Body: b.ID, Name: m.Game.Kinds[b.Kind].Name}.String()
	}
	later := sort.Search(len(names), func(i int) bool { return names[i].since.Time() > t })
	return names[max(later-1, 0)].name
}

func (m *match) seconds(t sim.Time) float64 { return m.Elapsed(t).Seconds() }

// parseTime is the inverse of seconds, for a moment within the recording.
func (m *match) parseTime(text string) (sim.Time, error) {
	seconds, err := strconv.ParseFloat(text, 64)
	if last := m.seconds(m.end.Time()); err != nil || !(seconds >= 0 && seconds <= last) {
		return 0, badRequest("at is %.40q, and must be seconds from 0 to %v", text, last)
	}
	return m.TimeAt(time.Duration(seconds * float64(time.Second))), nil
}
