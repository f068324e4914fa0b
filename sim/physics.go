package sim

import "github.com/hindsight/hindsight/sim/geom"

// Physics is what holds for every body of a game.
type Physics struct {
	Perspective Perspective
	TurnRate    float64 // the fastest that an aim turns, in radians a second; 0 for no cap
	Solid       bool    // bodies block each other
	Covers      []Cover
}

// Perspective is how players see a game.
type Perspective uint8

// The perspectives. Their values are part of the wire protocol.
const (
	FirstPerson Perspective = iota
	ThirdPerson
	// TopDown keeps every aim level, and its move axes are the world's: forward
	// is +X and right is -Y, wherever the body aims.
	TopDown
)

// Turn returns how near a body that aims at from gets to the aim wanted in one
// tick of dt seconds.
func (p *Physics) Turn(from, wanted geom.Aim, dt float64) geom.Aim {
	wanted = LegalAim(wanted)
	if p.Perspective == TopDown {
		wanted.Pitch = 0
	}
	if p.TurnRate == 0 {
		return wanted
	}
	limit := geom.Radians(min(p.TurnRate*dt, 3))
	return geom.Aim{Yaw: from.Yaw.Toward(wanted.Yaw, limit), Pitch: from.Pitch.Toward(wanted.Pitch, limit)}
}

// Run returns the input that runs along a level direction of length at most 1,
// while aiming anywhere.
func (p *Physics) Run(dir geom.Vec3, aim geom.Aim) Input {
	ahead, right := p.axes(aim)
	return Input{Forward: int8(dir.Dot(ahead) * FullAxis), Right: int8(dir.Dot(right) * FullAxis), Aim: aim}
}

// axes returns the level directions that the move axes stand for.
func (p *Physics) axes(aim geom.Aim) (ahead, right geom.Vec3) {
	if p.Perspective == TopDown {
		aim.Yaw = 0
	}
	sin, cos := aim.Yaw.SinCos()
	return geom.Vec3{X: cos, Y: sin}, geom.Vec3{X: sin, Y: -cos}
}
