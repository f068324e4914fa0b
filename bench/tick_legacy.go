package bench

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/legacy"
	"github.com/hindsight/hindsight/transport/message"
)

// legacyPlayer reports that its unit goes round a circle, so its partner can lead it exactly.
type legacyPlayer struct {
	id, partner sim.BodyID
	game        *legacy.Game
	all         []scriptedPlayer
	random      *rand.Rand

	centre        geom.Vec3
	radius, speed float64
	ground        bool
	shot          int64
	nextShot      sim.Time
}

const turnRate = 1.5 // radians a second

func playerID(id sim.BodyID) string { return fmt.Sprint("player-", id) }

func (l *legacyPlayer) sendHello(s *tickInput) {
	s.send(l.id, true, jsonwire.Append(nil, jsonwire.Hello{ID: playerID(l.id)}, "", 0))
}

func (l *legacyPlayer) receive([]byte) {}

func (l *legacyPlayer) begin(r *room.Room, waypoints [][]geom.Vec3) {
	unit := &l.game.Units[r.Status(l.id).Kind]
	other := &l.game.Units[r.Status(l.partner).Kind]
	l.speed = unit.TopSpeed / 2
	l.ground = unit.Ground
	l.radius, l.nextShot = l.speed/turnRate, r.Now().Time()+r.Rate().Time(warmUp/4)+sim.Time(l.random.Int64N(int64(r.Rate().Time(shotEvery))))
	l.centre = waypoints[l.id][0]
	if !unit.Ground || !other.Ground { // pairs stand in a row, each unit at its own height
		width := max(unit.TopSpeed, other.TopSpeed) / turnRate
		l.centre = geom.Vec3{X: width * float64(l.id%2), Y: width * (float64(l.id/2) - float64(len(l.all))/4) / 4, Z: r.Body(l.id).Pos.Z}
	}
}

// bodyAt returns its unit at a moment.
func (l *legacyPlayer) bodyAt(rate sim.Rate, t sim.Time) sim.Body {
	around := turnRate*rate.Duration(t).Seconds() + float64(l.id)
	heading := geom.Radians(around + math.Pi/2)
	return sim.Body{
		Pos:    l.centre.Add(geom.Vec3{X: math.Cos(around), Y: math.Sin(around)}.Scale(l.radius)),
		Facing: geom.Euler{Yaw: heading}, Aim: geom.Aim{Yaw: heading},
	}
}

func (l *legacyPlayer) act(r *room.Room, s *tickInput) {
	game := r.Game()
	tick := r.Now() + 1
	body := l.bodyAt(game.TickRate, tick.Time())
	if tick%game.PublishEvery == 0 {
		s.send(l.id, false, jsonwire.Append(nil, jsonwire.Upd{Pose: jsonwire.PoseOf(body.Pose(), l.ground).Rounded(), Speed: l.speed}, "", int64(tick)))
	}
	if l.nextShot >= tick.Time() {
		return
	}
	l.shot, l.nextShot = l.shot+1, l.nextShot+game.TickRate.Time(shotEvery)+1

	carried := r.Looks(l.id).Weapon
	spec, partner, shape := &game.Weapons[carried], l.all[l.partner].(*legacyPlayer), &game.Kinds[r.Status(l.partner).Kind].Shape
	origin := game.Kinds[r.Status(l.id).Kind].Shape.EyeOf(body)
	seen := r.Now().Time() - game.TickRate.Time(scriptedRewind)
	var point geom.Vec3
	for meeting, i := seen, 0; i < 3; i++ {
		box := shape.Place(nil, partner.bodyAt(game.TickRate, meeting).Pose())[0]
		point = box.A.Lerp(box.B, 0.5)
		if !spec.Hitscan() {
			flight := origin.Dist(point) / (spec.Projectile.Speed + spec.Projectile.Inherit*l.speed)
			meeting = seen + sim.Time(flight*float64(game.TickRate)*float64(sim.OneTick))
		}
	}
	onTarget := l.random.IntN(3) > 0
	if !onTarget {
		point = point.Up(2 * shape.Reach())
	}
	s.send(l.id, true, jsonwire.Append(nil, jsonwire.Fire{
		Form: l.game.Weapons[carried].Form, ID: l.shot, Origin: jsonwire.Vec(origin), Dir: jsonwire.Vec(point.Sub(origin).Unit()),
		Weapon: spec.Name, View: []float64{float64(seen.Tick()), float64(seen.Tick() + 1), sim.Fraction(seen).Float()},
	}, "", 0))
	if onTarget && r.Judge() != message.ServerJudge {
		s.send(l.id, true, jsonwire.Append(nil, jsonwire.HitRep{Shot: l.shot, Target: playerID(l.partner), Part: shape.Hitboxes[0].Part, Pos: new(jsonwire.Vec(r.Body(l.partner).Pos))}, "", 0))
	}
}
