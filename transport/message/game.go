package message

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// Game is all that a client needs to know of a game in order to predict it.
type Game struct {
	Name         string
	TickRate     sim.Rate // 20 to 128
	PublishEvery sim.Tick // ticks between snapshots
	Precision    sim.Precision
	InputTimeout time.Duration // how long held input is repeated for a silent client
	MaxRewind    time.Duration
	Send         SendPolicy
	Physics      sim.Physics
	Camera       weapons.Camera // in third person
	Kinds        []sim.Kind
	Weapons      []weapons.Spec
	Loadouts     []weapons.Loadout

	Buttons      []string // the names of the game's own, from sim.GameButton up
	Entities     []sim.EntityKind
	PlayerFields []sim.Field
}

// HasEntities reports whether the game has any use for a table of entities.
func (g *Game) HasEntities() bool { return len(g.Entities) > 0 || len(g.PlayerFields) > 0 }

// FieldsOf returns the fields of a kind of entity, or for sim.PlayerKind those of players.
func (g *Game) FieldsOf(kind uint8) []sim.Field {
	if kind == sim.PlayerKind {
		return g.PlayerFields
	}
	return g.Entities[kind].Fields
}

// EntityKind returns the index of the kind of entity with a name, or -1.
func (g *Game) EntityKind(name string) int {
	return slices.IndexFunc(g.Entities, func(k sim.EntityKind) bool { return k.Name == name })
}

// StateButtons returns the buttons that start a state of any kind of body.
func (g *Game) StateButtons() (buttons sim.Buttons) {
	for i := range g.Kinds {
		for _, state := range g.Kinds[i].States {
			buttons |= state.Button
		}
	}
	return buttons
}

// StockButtons returns the names of the buttons that every game has.
func StockButtons() []string {
	return []string{"jump", "crouch", "sprint", "reload", "prone", "lean_left", "lean_right"}
}

// Button returns the button with a name: one of [StockButtons], or of the game's own. It is 0 for any other.
func (g *Game) Button(name string) sim.Buttons {
	if own := slices.Index(g.Buttons, name); own >= 0 {
		return sim.GameButton << own
	}
	switch name {
	case "jump":
		return sim.Jump
	case "crouch":
		return sim.Crouch
	case "sprint":
		return sim.Sprint
	case "reload":
		return sim.Reload
	case "prone":
		return sim.Prone
	case "lean_left":
		return sim.LeanLeft
	case "lean_right":
		return sim.LeanRight
	}
	return 0
}

// SendPolicy lets a client send fewer datagrams. The zero value sends one every
// tick. A change of movement or buttons, a shot and a new life always go at once.
type SendPolicy struct {
	AimThreshold geom.Angle    // a smaller turn from the aim last sent is not worth sending
	MinInterval  time.Duration // between datagrams
	MaxSilence   time.Duration // send after this long even with nothing new
}

// MaxSpan is how far apart the two snapshots of a view may be.
func (g *Game) MaxSpan() sim.Tick {
	return max(g.TickRate.Ticks(125*time.Millisecond), 3*g.PublishEvery)
}

// FarTiming returns when far bodies are sent and drawn: about 16 times a second, but at most in every other
// snapshot, and late enough that one full snapshot can be lost unseen.
func (g *Game) FarTiming() history.FarTiming {
	const rate = 16
	period := max(sim.Tick(g.TickRate)/rate/g.PublishEvery, 2) * g.PublishEvery
	return history.FarTiming{Period: period, Delay: 2*period - g.PublishEvery}
}

// MaxViewDelay is how much further back a client may draw than its link usually
// needs, in order to ride out lost snapshots.
func (g *Game) MaxViewDelay() sim.Time {
	return g.TickRate.Time(35*time.Millisecond) + g.PublishEvery.Time()
}

// MaxRTT returns the highest round-trip time, on a steady link, at which shots stay
// within the rewind cap. The rest of the cap goes to the input buffer and the
// drawing delay, which are deepest just after joining. Jitter and loss deepen both.
func (g *Game) MaxRTT() time.Duration {
	const frame = time.Second / 60 // one to read a snapshot, and one to send a shot
	buffer := history.StartingBuffer + g.Send.MinInterval + g.TickRate.Duration(2*sim.OneTick)
	return max(g.MaxRewind-buffer-g.TickRate.Duration(3*g.PublishEvery.Time())-2*frame, 0)
}
