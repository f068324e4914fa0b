package inspector

import (
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/weapons"
)

// summary is what the page needs once.
type summary struct {
	Room     string    `json:"room"`
	Started  time.Time `json:"started"`
	Seconds  float64   `json:"seconds"`
	Warnings []string  `json:"warnings"`
	Players  []string  `json:"players"` // all that a verdict names, as a filter takes them
	Kills    []float64 `json:"kills"`
	Stalls   []span    `json:"stalls"`
	Game     game      `json:"game"`

	Meshes      []mesh       `json:"meshes"`
	EntityKinds []entityKind `json:"entityKinds"`
}

type entityKind struct {
	Name   string `json:"name"`
	Box    box    `json:"box"`
	Blocks blocks `json:"blocks"`
}

// span is a stretch of the recording, in seconds.
type span struct {
	From float64 `json:"from"`
	To   float64 `json:"to"`
}

// game is the part of the web SDK's Game that bodies are drawn from.
type game struct {
	Name     string   `json:"name"`
	View     string   `json:"view"`
	TickRate sim.Rate `json:"tickRate"`
	Kinds    []kind   `json:"kinds"`
	Weapons  []weapon `json:"weapons"`
}

type kind struct {
	Eye struct {
		Standing float64 `json:"standing"`
		Crouched float64 `json:"crouched"`
	} `json:"eye"`
}

type weapon struct {
	Mode         string  `json:"mode"`
	Muzzle       point   `json:"muzzle"`
	Pellets      int     `json:"pellets"`
	SplashRadius float64 `json:"splashRadius"`
}

func (m *match) summary() summary {
	s := summary{
		Room:     m.Room,
		Started:  m.Started,
		Seconds:  m.seconds(m.end.Time()),
		Warnings: m.warnings(),
		Players:  m.players(),
		Kills:    []float64{},
		Stalls:   []span{},
		Game:     m.game(),

		Meshes:      m.geometry.meshes,
		EntityKinds: []entityKind{},
	}
	for _, k := range m.Game.Entities {
		s.EntityKinds = append(s.EntityKinds, entityKind{Name: k.Name, Box: boxOf(k.Box), Blocks: blocksOf(k.Blocks)})
	}
	for _, tick := range m.kills {
		s.Kills = append(s.Kills, m.seconds(tick.Time()))
	}
	for stall := range m.Stalls() {
		s.Stalls = append(s.Stalls, span{m.seconds((stall.Tick - 1).Time()), m.seconds(stall.Tick.Time())})
	}
	return s
}

func (m *match) warnings() []string {
	warnings := []string{}
	if m.damage != nil {
		warnings = append(warnings, fmt.Sprintf("Only what comes before the damage is shown. %v.", m.damage))
	} else if m.CutShort {
		warnings = append(warnings, "The recording stops without an end: its match is still running, or was cut off.")
	}
	if m.Revision != sim.Revision {
		warnings = append(warnings, fmt.Sprintf("The recording is from simulation revision %d, and this release has %d. "+
			"Verdicts are as recorded, but hitboxes and flights may be drawn differently.", m.Revision, sim.Revision))
	}
	return warnings
}

func (m *match) players() []string {
	named := map[verdict.Player]bool{}
	for i := range m.shots {
		v := &m.shots[i]
		named[v.Shooter] = true
		if v.Target.Relation != verdict.NoTarget {
			named[v.Target.Player] = true
		}
		for _, w := range v.Wounds {
			named[w.Victim] = true
		}
	}
	names := []string{}
	for p := range named {
		names = append(names, p.String())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (m *match) game() game {
	views := map[sim.Perspective]string{sim.FirstPerson: "first", sim.ThirdPerson: "third", sim.TopDown: "top-down"}
	modes := map[weapons.FireMode]string{weapons.Automatic: "automatic", weapons.Semi: "semi", weapons.Burst: "burst"}
	g := game{
		Name:     m.Game.Name,
		View:     views[m.Game.Physics.Perspective],
		TickRate: m.Game.TickRate,
		Kinds:    make([]kind, len(m.Game.Kinds)),
		Weapons:  []weapon{},
	}
	for i := range g.Kinds {
		k := &g.Kinds[i]
		shape := &m.Game.Kinds[i].Shape
		k.Eye.Standing = shape.Eye.Standing
		k.Eye.Crouched = shape.Eye.Crouched
	}
	for _, w := range m.Game.Weapons {
		g.Weapons = append(g.Weapons, weapon{Mode: modes[w.Mode], Muzzle: point(w.Muzzle), Pellets: w.Bullets(), SplashRadius: w.Splash.Radius})
	}
	return g
}
