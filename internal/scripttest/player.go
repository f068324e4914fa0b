package scripttest

import (
	"fmt"
	"math"
	"slices"

	"github.com/dop251/goja"

	"github.com/hindsight/hindsight/client/abi"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// player is a test's player, as the interface HostPlayer of host.ts has it. Its methods throw into the test.
type player struct {
	*playtest.Player
	session   *session
	received  *received
	frames    int
	eachFrame goja.Callable // or nil
}

func newPlayer(s *session, joined *playtest.Player) *player {
	p := &player{Player: joined, session: s, received: newReceived(s.runtime, joined)}
	p.EachFrame = p.drewFrame
	return p
}

func (p *player) exports() *goja.Object {
	return p.session.runtime.object(map[string]any{
		"id":             p.id,
		"lost":           p.lost,
		"frames":         func() int { return p.frames },
		"step":           p.received.step,
		"totals":         p.received.totals,
		"takeEvents":     p.received.takeEvents,
		"checkEventType": p.received.checkEventType,
		"state":          p.State,
		"send":           func(name, data string) { p.session.runtime.throwIf(p.connected().Send(name, data)) },
		"setInput":       p.setInput,
		"press":          func(button string) { p.connected().Press(button) },
		"release":        p.Release,
		"tap":            func(button string) { p.session.play(func() { p.connected().Tap(button) }) },
		"walkTo":         func(x, y, z float64) { p.connected().WalkTo(geom.Vec3{X: x, Y: y, Z: z}) },
		"arrived":        p.Arrived,
		"aimAt":          func(body sim.BodyID, part string) bool { return p.AimAt(body, p.partOf(body, part)) },
		"shoot":          p.shoot,
		"shootAt":        p.shootAt,
		"follow":         p.follow,
		"stopKillcam":    p.StopKillcam,
		"eachFrame":      func(f goja.Value) { p.eachFrame, _ = goja.AssertFunction(f) },
		"leave":          p.Close,
		"disconnect":     p.Disconnect,
	})
}

func (p *player) drewFrame() {
	p.frames++
	p.received.addFrame(p.Frame)
	p.session.runtime.played()
	if p.eachFrame != nil {
		_, err := p.session.callBack("eachFrame", p.eachFrame)
		p.session.runtime.throwIf(err)
	}
}

func (p *player) id() int {
	if p.ID == sim.Nobody {
		return -1
	}
	return int(p.ID)
}

func (p *player) lost() string {
	if p.Lost == nil {
		return ""
	}
	return p.Lost.Error()
}

// connected is for an action that would come to nothing without a connection.
func (p *player) connected() *playtest.Player {
	if p.Lost != nil {
		p.session.runtime.throw(fmt.Errorf("the player is not in the room: %w", p.Lost))
	}
	return p.Player
}

func (p *player) setInput(changeJSON string) {
	var change struct {
		Forward, Right, Up, Yaw, Pitch *float64
		Trigger                        *bool
		Slot                           *uint8
	}
	p.session.runtime.throwIf(decodeJSON(changeJSON, &change))
	setAxis(&p.Forward, change.Forward)
	setAxis(&p.Right, change.Right)
	setAxis(&p.Up, change.Up)
	if change.Yaw != nil {
		p.Aim.Yaw = abi.ReadAim(*change.Yaw, 0).Yaw
	}
	if change.Pitch != nil {
		p.Aim.Pitch = abi.ReadAim(0, *change.Pitch).Pitch
	}
	if change.Trigger != nil {
		p.Trigger = *change.Trigger
	}
	if change.Slot != nil {
		p.Slot = *change.Slot
	}
}

func setAxis(axis *int8, given *float64) {
	if given != nil {
		*axis = int8(math.Round(min(max(*given, -1), 1) * sim.FullAxis))
	}
}

func (p *player) follow(id int) {
	if id < 0 {
		id = int(sim.Nobody)
	}
	p.connected().Follow(sim.BodyID(id))
}

// partOf returns the part to aim at, which without a name is the torso or else the first. It throws if a drawn body has no such part.
func (p *player) partOf(id sim.BodyID, name string) string {
	const usual = "torso"

	body := p.Sees(id)
	if body == nil {
		return name
	}
	var parts []string
	for _, hitbox := range p.Welcome().Game.Kinds[body.Kind].Shape.Hitboxes {
		if !slices.Contains(parts, hitbox.Part) {
			parts = append(parts, hitbox.Part)
		}
	}
	switch {
	case name == "" && len(parts) > 0:
		return parts[max(slices.Index(parts, usual), 0)]
	case !slices.Contains(parts, name):
		p.session.runtime.throw(fmt.Errorf("body %d has no part %q: it has %q", id, name, parts))
	}
	return name
}

func (p *player) shoot(body sim.BodyID, part string) (shot int) {
	p.session.play(func() {
		p.session.Until(fmt.Sprintf("player %d draws body %d", p.ID, body), func() bool { return p.connected().Sees(body) != nil })
		shot = int(p.Shoot(body, p.partOf(body, part)).ID)
	})
	return shot
}

func (p *player) shootAt(x, y, z float64) (shot int) {
	p.session.play(func() { shot = int(p.connected().ShootAt(geom.Vec3{X: x, Y: y, Z: z}).ID) })
	return shot
}
