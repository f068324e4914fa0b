package jsonwire

import (
	"encoding/json"

	"github.com/hindsight/hindsight/transport/legacy"
)

// The messages that a client sends. The server also sends Ping, Pong and Voice,
// and passes on Fire.

// Hello is a client's first event.
type Hello struct {
	ID     string `json:"id"`
	Game   string `json:"gm,omitempty"`
	Name   string `json:"name,omitempty"`
	Ticket string `json:"ticket,omitempty"`
	Seat   string `json:"seat,omitempty"` // the key of a held seat
}

// Ping asks for a Pong with the same time, which is the sender's own in ms.
type Ping struct {
	Time float64 `json:"ts"`
}

// Pong answers a Ping.
type Pong Ping

// Upd is a client's pose.
type Upd struct {
	Pose
	Speed float64 `json:"sp"`
	// Drawn is the tick that the client was drawing, with its fraction, or 0.
	Drawn float64 `json:"drawn,omitempty"`
	// Fired is the id of the client's last shot, or 0.
	Fired int64 `json:"fired,omitempty"`
}

// View is what a client was drawing: the ticks of two syncs and the fraction
// between them, or else one tick with a fraction. It may be empty.
type View []float64

// MarshalJSON writes one tick as a number.
func (v View) MarshalJSON() ([]byte, error) {
	if len(v) == 1 {
		return json.Marshal(v[0])
	}
	return json.Marshal([]float64(v))
}

// Voice is a frame of speech, in base64.
type Voice struct {
	From string `json:"from,omitempty"`
	Data string `json:"v"`
}

// Fire is a shot: fire or fireRocket from a client, and with From, blt or rkt
// from the server. A number that is nil was not given.
type Fire struct {
	Form   legacy.Form `json:"-"`
	From   string      `json:"from,omitempty"`
	Tick   int64       `json:"tick,omitempty"`
	ID     int64       `json:"fid"`
	Origin Vec         `json:"o"`
	Dir    Vec         `json:"d"`

	// Of a bullet.
	Speed     *float64 `json:"s,omitempty"`
	Damage    *float64 `json:"dm,omitempty"`
	Splash    *float64 `json:"sl,omitempty"`
	Inherited any      `json:"iv,omitempty"` // passed on unread

	// Of a bomb.
	Bomb     Bit      `json:"bomb,omitempty"`
	Velocity *Vec     `json:"v,omitempty"`
	Gravity  *float64 `json:"g,omitempty"`
	Blast    *float64 `json:"br,omitempty"`
	Lethal   *float64 `json:"lr,omitempty"`
	Lifetime *float64 `json:"life,omitempty"`

	View View `json:"view,omitempty"`
	// Frame is the ms between the shooter's frames, or 0.
	Frame  float64 `json:"frameMs,omitempty"`
	Weapon string  `json:"w,omitempty"`
}

// HitRep claims a hit. Pos is the target's centre as the shooter saw it, or for
// splash the centre of the blast.
type HitRep struct {
	Shot   int64   `json:"fid"`
	Target string  `json:"id"`
	Part   string  `json:"part"`
	Pos    *Vec    `json:"p"`
	Splash Bit     `json:"splash,omitempty"`
	Damage float64 `json:"dmg,omitempty"`
}

// Died reports the sender's own death.
type Died struct {
	ID string `json:"id"`
}

// Crash reports a collision with another unit.
type Crash struct {
	Target string `json:"target"`
	Fatal  bool   `json:"fatal"`
}

// EnvDmg reports damage to the sender by its surroundings.
type EnvDmg struct {
	Damage float64 `json:"dmg"`
}

func (Hello) kind() string  { return "hello" }
func (Ping) kind() string   { return "ping" }
func (Pong) kind() string   { return "pong" }
func (Upd) kind() string    { return "upd" }
func (Voice) kind() string  { return "voice" }
func (HitRep) kind() string { return "hitRep" }
func (Died) kind() string   { return "died" }
func (Crash) kind() string  { return "crash" }
func (EnvDmg) kind() string { return "envDmg" }

func (f Fire) kind() string {
	kinds := [...]string{legacy.Bullet: "fire", legacy.Rocket: "fireRocket", legacy.Bomb: "fireRocket"}
	if f.From != "" {
		kinds = [...]string{legacy.Bullet: "blt", legacy.Rocket: "rkt", legacy.Bomb: "rkt"}
	}
	return kinds[f.Form]
}
