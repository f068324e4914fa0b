package modes

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/nav"
)

// How enemies fight: they close in, and shoot straight at where a player is, so
// one who keeps moving can dodge.
const (
	enemyRange        = 18  // metres within which it fires
	enemyStopDistance = 6   // metres at which it stops
	enemySpeedShare   = 0.7 // of its full speed
	enemyTurn         = 240 // degrees a second
	enemyReaction     = 500 * time.Millisecond
)

// enemy is the state of one NPC's behaviour.
type enemy struct {
	route        nav.Route
	planned      bool
	ticksInSight sim.Tick // for which it has had its target in sight
	removeAt     sim.Tick // when its corpse is removed
}

// nextInput returns the enemy's next input. It chases the nearest living player.
func (e *enemy) nextInput(r *room.Room, id sim.BodyID, graph *nav.Graph, edges *nav.EdgeGuard) sim.Input {
	game := r.Game()
	body := r.Body(id)
	targetID, distance := nearestPlayer(r, body.Pos)
	if targetID == sim.Nobody {
		return sim.Input{Aim: body.Aim}
	}
	target := r.Body(targetID)

	// Each enemy plans once a second, on a tick of its own, which spreads the cost.
	now := r.Rate().Duration(r.Now().Time())
	second := sim.Tick(r.Rate())
	if !e.planned || (r.Now()+sim.Tick(id))%second == 0 {
		e.route.Plan(now, graph, body.Pos, target.Pos)
		e.planned = true
	}
	dir, jump := e.route.Steer(now, body.Pos)

	shape := &game.Kinds[r.Status(id).Kind].Shape
	own := shape.Chest(body.Pose())
	chest := game.Kinds[r.Status(targetID).Kind].Shape.Chest(target.Pose())
	inPlane := game.Physics.Perspective != sim.TopDown || math.Abs(chest.Z-own.Z) < 0.7 // top-down shots fly level
	want := geom.AimAlong(chest.Sub(shape.EyeOf(body)))
	e.ticksInSight++
	if distance > enemyRange || !inPlane || !r.InSight(own, chest) {
		e.ticksInSight = 0
		if dir.Flat() != (geom.Vec3{}) {
			want = geom.AimAlong(dir.Flat())
		}
	} else if distance < enemyStopDistance && !e.route.OffFloor() {
		dir = geom.Vec3{}
		jump = false
	}

	limit := geom.Degrees(enemyTurn / float64(second))
	aim := geom.Aim{Yaw: body.Aim.Yaw.Toward(want.Yaw, limit), Pitch: body.Aim.Pitch.Toward(want.Pitch, limit)}
	move := nav.Move{Dir: dir.Flat().Scale(enemySpeedShare).Up(dir.Z), Aim: aim}
	if jump {
		move.Buttons = sim.Jump
	}
	in := edges.Input(id, r.Status(id).Kind, body, &e.route, move)
	reacted := e.ticksInSight >= r.Rate().Ticks(enemyReaction)
	releases := e.ticksInSight%4 == 0 // so that semi-automatic and burst weapons fire again
	if reacted && !releases {
		in.Buttons |= sim.Fire
	}
	return in
}

// nearestPlayer returns the living player who is nearest to a place, or sim.Nobody.
func nearestPlayer(r *room.Room, pos geom.Vec3) (nearest sim.BodyID, distance float64) {
	nearest = sim.Nobody
	distance = math.Inf(1)
	for player := range r.Players().And(r.Alive()).All() {
		if d := r.Body(player).Pos.Dist(pos); d < distance {
			nearest = player
			distance = d
		}
	}
	return nearest, distance
}
