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
	enemyRange        = 18 // metres within which it fires
	enemyStopDistance = 6  // metres at which it stops
	enemySpeedShare   = 0.7
	enemyTurn         = 240 // degrees a second
	enemyReaction     = 500 * time.Millisecond
)

// enemy is the mind of one body of the server's.
type enemy struct {
	route        nav.Route
	planned      bool
	ticksInSight sim.Tick // for which it has had its prey in sight
	removeAt     sim.Tick // when its corpse is removed
}

// nextInput returns the enemy's next input: after the nearest living player.
func (e *enemy) nextInput(r *room.Room, id sim.BodyID, graph *nav.Graph, edges *nav.EdgeGuard) sim.Input {
	game := r.Game()
	body := r.Body(id)
	prey := sim.Nobody
	distance := math.Inf(1)
	for player := range r.Players().And(r.Alive()).All() {
		if d := r.Body(player).Pos.Dist(body.Pos); d < distance {
			prey = player
			distance = d
		}
	}
	if prey == sim.Nobody {
		return sim.Input{Aim: body.Aim}
	}
	target := r.Body(prey)

	// Each enemy has a tick of the second of its own for finding a way.
	now := r.Rate().Duration(r.Now().Time())
	second := sim.Tick(r.Rate())
	if !e.planned || (r.Now()+sim.Tick(id))%second == 0 {
		e.route.Plan(now, graph, body.Pos, target.Pos)
		e.planned = true
	}
	dir, jump := e.route.Steer(now, body.Pos)

	own := game.Kinds[r.Status(id).Kind].Shape.Chest(body.Pose())
	chest := game.Kinds[r.Status(prey).Kind].Shape.Chest(target.Pose())
	level := game.Physics.Perspective != sim.TopDown || math.Abs(chest.Z-own.Z) < 0.7
	want := geom.AimAlong(chest.Sub(game.Kinds[r.Status(id).Kind].Shape.EyeOf(body)))
	e.ticksInSight++
	if distance > enemyRange || !level || !r.InSight(own, chest) {
		e.ticksInSight = 0
		if dir != (geom.Vec3{}) {
			want = geom.AimAlong(dir)
		}
	} else if distance < enemyStopDistance {
		dir = geom.Vec3{}
		jump = false
	}

	limit := geom.Degrees(enemyTurn / float64(second))
	move := nav.Move{Dir: dir.Scale(enemySpeedShare), Aim: geom.Aim{Yaw: body.Aim.Yaw.Toward(want.Yaw, limit), Pitch: body.Aim.Pitch.Toward(want.Pitch, limit)}}
	if jump {
		move.Buttons = sim.Jump
	}
	in := edges.Input(id, r.Status(id).Kind, body, &e.route, move)
	if e.ticksInSight >= r.Rate().Ticks(enemyReaction) && e.ticksInSight%4 != 0 { // letting go now and then works any mode of fire
		in.Buttons |= sim.Fire
	}
	return in
}
