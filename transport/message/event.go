package message

import (
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
)

// Event is a message on the reliable stream: a pointer to [Hello] or [Fire]
// from a client, or to any other type of this file from the server.
type Event interface{ event() }

// Hello is a client's first event.
type Hello struct {
	Version  uint16 // of the protocol
	Features uint32 // optional features that the client would like; none are defined
	Name     string
}

// Welcome answers Hello. A Joined for each player follows, the receiver included.
type Welcome struct {
	Version  uint16
	Features uint32 // those of Hello that the server grants
	Revision int    // of the simulation
	You      sim.BodyID
	RTT      time.Duration // as the server has measured it so far
	Level    level.Hash
	Game     Game
}

// Goodbye is the server's last event.
type Goodbye struct {
	Reason Farewell
	Text   string // for people
}

// Farewell is the reason for a Goodbye.
type Farewell uint8

// The reasons. Their values are part of the wire protocol.
const (
	RoomClosed Farewell = iota
	WrongVersion
	RoomFull
	NoHello
	BadEvent
)

// Joined adds a player to the roster, with the score so far.
type Joined struct {
	Player        sim.BodyID
	Name          string
	Kills, Deaths int
}

// Left takes a player off the roster.
type Left struct{ Player sim.BodyID }

// Spawn starts a life.
type Spawn struct {
	Tick sim.Tick
	Body sim.BodyID
	Life sim.Life
	Yaw  geom.Angle // where its owner should point the camera
}

// Hit is damage to a body.
type Hit struct {
	Tick     sim.Tick
	Attacker sim.BodyID // Nobody for the level
	Victim   sim.BodyID
	Life     sim.Life // of the victim
	Hitbox   uint8    // NoHitbox if the damage was not to one part
	Damage   int
	Health   int // left afterwards
}

// NoHitbox is the Hitbox of damage to a whole body.
const NoHitbox = 255

// Kill follows the Hit that ends a life.
type Kill struct {
	Tick           sim.Tick
	Killer, Victim sim.BodyID
}

// Scores reports whether the kill counts for the killer. Every kill counts as a death.
func (k *Kill) Scores() bool { return k.Killer != sim.Nobody && k.Killer != k.Victim }

// FireAck is the verdict on one shot. Only the shooter gets it.
type FireAck struct {
	Shot weapons.ShotID
	Held bool     // fired by the held button: Shot is then the server's own count of those
	Tick sim.Tick // that judged it
	weapons.Impact

	// The rest is zero for a refused shot.
	Origin geom.Vec3
	Aim    geom.Aim // the true direction, spread included
	Rewind sim.Time // from Tick back to the view that was used
	Clamp  history.Clamp
	Damage int
	Fatal  bool
}

func (*Hello) event()   {}
func (*Fire) event()    {}
func (*Welcome) event() {}
func (*Goodbye) event() {}
func (*Joined) event()  {}
func (*Left) event()    {}
func (*Spawn) event()   {}
func (*Hit) event()     {}
func (*Kill) event()    {}
func (*FireAck) event() {}
