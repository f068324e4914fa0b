package message

import (
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
)

// Event is a message on the reliable stream: a pointer to [Hello], [Fire], [Claim], [Follow] or [Loaded]
// from a client, to [Custom] or [Goodbye] from either end, or to any other event of this
// package from the server. Those that are only effects to their receiver come with a snapshot instead, and can
// be lost: a [Sound], another's hitscan [Fired], and a [Hit], [Heal] or [EntityHit] among others that ends nothing.
type Event interface{ event() }

// Hello is a client's first event.
type Hello struct {
	Version   uint16 // of the protocol
	Features  uint32 // optional features that the client would like, such as WithEvidence
	Name      string
	Game      string     // if set, the client joins only a game of this name
	Spectator bool       // to watch, without a body
	Resume    string     // with WithResume: the Token of an earlier Welcome, to get that seat back
	Ticket    string     // with WithTicket: from the game's backend
	Seat      string     // with WithSeat: the key of a seat that the room holds
	Level     level.Hash // with WithLevel: of the level that the client has
}

// Features of Hello, besides [WithEvidence] and [WithKillcam].
const (
	WithResume = 1 << 1 // asks for a seat that outlasts its connection
	WithTicket = 1 << 2
	WithSeat   = 1 << 4
)

// Welcome answers Hello. A Joined for each player follows, the receiver included.
type Welcome struct {
	Version  uint16
	Features uint32 // those of Hello that the server grants
	Revision int    // of the simulation
	You      sim.BodyID
	RTT      time.Duration // as the server has measured it so far
	Level    level.Hash
	Game     Game

	// These come with the feature WithResume.
	Token   string        // a secret, for the Resume of a later Hello
	Grace   time.Duration // for which the seat is held after its connection is lost
	Resumed bool          // the seat is one that this player had before
}

// Goodbye is the server's last event. From a client, it gives up a seat that would
// otherwise be held.
type Goodbye struct {
	Reason GoodbyeReason
	Text   string // for people
}

// GoodbyeReason is the reason for a Goodbye.
type GoodbyeReason uint8

// The reasons. Their values are part of the wire protocol.
const (
	RoomClosed GoodbyeReason = iota
	WrongVersion
	RoomFull
	NoHello
	BadEvent
	WrongGame
	PingTooHigh
	BadTicket
	Kicked
	Banned
	Unavailable // the server is draining or overloaded
	Replaced    // by the same player on another connection
	Flooding
	Refused   // by the game's rules, whose reason is the text
	NotLoaded // the level, in time
)

func (f GoodbyeReason) String() string {
	return nameOf([]string{
		"room_closed", "wrong_version", "room_full", "no_hello", "bad_event", "wrong_game", "ping",
		"bad_ticket", "kicked", "banned", "unavailable", "replaced", "flooding", "refused", "not_loaded",
	}, f)
}

// Joined adds a player to the roster, with the score so far.
type Joined struct {
	Player        sim.BodyID
	Name          string
	Kills, Deaths int
	Team          sim.Team
	Spectator     bool
	Bot           bool // one of the server's own, which is never a spectator
}

// Scores corrects the roster. It comes every few seconds, and when teams change
// or scores are reset.
type Scores struct{ Rows []Score }

// Score is one player's row of Scores.
type Score struct {
	Player        sim.BodyID
	Team          sim.Team
	Kills, Deaths int
}

// Left takes a player off the roster.
type Left struct{ Player sim.BodyID }

// Spawn starts a life.
type Spawn struct {
	Tick sim.Tick
	Body sim.BodyID
	Life sim.Life
	Yaw  geom.Angle // where its owner should point the camera; 0 for its enemies, in a room that culls by sight
}

// Hit is damage to a body.
type Hit struct {
	Tick     sim.Tick
	Attacker sim.BodyID // Nobody for the level
	Victim   sim.BodyID
	Life     sim.Life // of the victim
	Hitbox   uint8    // weapons.NoHitbox if the damage was not to one part
	Damage   int      // armour's share included
	Absorbed int      // by armour
	Health   int      // left afterwards
	Weapon   WeaponIndex
	From     Side // toward the shooter, or the centre of the blast; only the victim is told
}

// Kill follows the Hit that ends a life.
type Kill struct {
	Tick           sim.Tick
	Killer, Victim sim.BodyID
	Scored         bool // it counts for the killer, as the kill of an enemy does
	Friendly       bool // by an ally, so it counts for nobody: not even as a death
	Weapon         WeaponIndex
}

// FireAck is the verdict on one shot. Only the shooter gets it. Of several
// bullets it describes the first that met a body, or else the first.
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
	Damage int // by all its bullets
	Fatal  bool
	// Unseen says that Target was not sent to the shooter. Aim and Distance are then those of
	// the shot's first bullet, as it would have ended with no body in its way.
	Unseen bool
}

// Fired shows a shot to the other players, and to its shooter if the ack alone
// cannot describe it. As an effect, its Origin is within 11 cm, its ends within 5.5 cm and its Time within 1/8 tick.
type Fired struct {
	Time sim.Time // at which its bullets were at Origin
	ShotRef
	Weapon uint8
	Origin geom.Vec3
	First  uint8 // the index in the shot of Bullets[0]
	// Bullets has each projectile's velocity or, for a hitscan weapon, the way
	// from Origin to where each bullet ended.
	Bullets []geom.Vec3
	// Unseen says that the shooter is withheld from this client. Origin is then no muzzle, but where one bullet came into sight.
	Unseen bool
}

// ShotRef names a shot in a room, for as long as its bullets fly.
type ShotRef struct {
	Shooter sim.BodyID
	Shot    weapons.ShotID
	Held    bool
}

// Landed is the end of a projectile. Its Hit events come first.
type Landed struct {
	Tick sim.Tick
	ShotRef
	Bullet uint8 // its index in the shot
	Weapon uint8
	Result weapons.Result // Miss if its lifetime ran out; Launched if it had a timed fuse, and its round ended first
	Target sim.BodyID
	Entity sim.EntityID // that it met, if any
	Point  geom.Vec3
	// Unseen says that it ended on a withheld body, out of this client's sight. The server then sends no
	// Point, and a client's core puts in where it last drew the projectile.
	Unseen bool
}

// MatchEnd ends a match. The next one, if the rules start it, has a new round.
type MatchEnd struct {
	Team   sim.Team   // the winner, or NoTeam
	Player sim.BodyID // the winner, or Nobody
}

func (*Hello) event()    {}
func (*Fire) event()     {}
func (*Welcome) event()  {}
func (*Goodbye) event()  {}
func (*Joined) event()   {}
func (*Scores) event()   {}
func (*Left) event()     {}
func (*Spawn) event()    {}
func (*Hit) event()      {}
func (*Kill) event()     {}
func (*FireAck) event()  {}
func (*Fired) event()    {}
func (*Landed) event()   {}
func (*MatchEnd) event() {}
func (*Custom) event()   {}
func (*State) event()    {}
func (*Judging) event()  {}
func (*Claim) event()    {}
func (*Rejected) event() {}
func (*Evidence) event() {}

func (*Explanation) event() {}
func (*Stall) event()       {}
