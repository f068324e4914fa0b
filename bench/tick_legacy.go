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
	"github.com/hindsight/hindsight/weapons"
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
	s.sendEvent(l.id, jsonwire.Append(nil, jsonwire.Hello{ID: playerID(l.id)}, "", 0))
}

func (l *legacyPlayer) receive([]byte) {}

func (l *legacyPlayer) begin(r *room.Room, waypoints [][]geom.Vec3) {
	unit := &l.game.Units[r.Status(l.id).Kind]
	other := &l.game.Units[r.Status(l.partner).Kind]
	l.speed = unit.TopSpeed / 2
	l.ground = unit.Ground
	l.radius = l.speed / turnRate
	l.nextShot = r.Now().Time() + r.Rate().Time(warmUp/4) + sim.Time(l.random.Int64N(int64(r.Rate().Time(shotEvery))))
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
		Facing: geom.Euler{Yaw: heading},
		Aim:    geom.Aim{Yaw: heading},
	}
}

func (l *legacyPlayer) act(r *room.Room, s *tickInput) {
	game := r.Game()
	tick := r.Now() + 1
	body := l.bodyAt(game.TickRate, tick.Time())
	if tick%game.PublishEvery == 0 {
		upd := jsonwire.Upd{Pose: jsonwire.PoseOf(body.Pose(), l.ground).Rounded(), Speed: l.speed}
		s.sendDatagram(l.id, jsonwire.Append(nil, upd, "", int64(tick)))
	}
	if l.nextShot < tick.Time() {
		l.nextShot += game.TickRate.Time(shotEvery) + 1
		l.fire(r, s, body)
	}
}

// fire shoots at its partner or, one time in three, over it.
func (l *legacyPlayer) fire(r *room.Room, s *tickInput, body sim.Body) {
	game := r.Game()
	carried := r.Looks(l.id).Weapon
	partnerShape := &game.Kinds[r.Status(l.partner).Kind].Shape
	origin := game.Kinds[r.Status(l.id).Kind].Shape.EyeOf(body)
	seen := r.Now().Time() - game.TickRate.Time(scriptedRewind)
	point := l.lead(game.TickRate, &game.Weapons[carried], partnerShape, origin, seen)
	onTarget := l.random.IntN(3) > 0
	if !onTarget {
		point = point.Up(2 * partnerShape.Reach())
	}

	l.shot++
	fire := jsonwire.Fire{
		Form:   l.game.Weapons[carried].Form,
		ID:     l.shot,
		Origin: jsonwire.Vec(origin),
		Dir:    jsonwire.Vec(point.Sub(origin).Unit()),
		Weapon: game.Weapons[carried].Name,
		View:   []float64{float64(seen.Tick()), float64(seen.Tick() + 1), sim.Fraction(seen).Float()},
	}
	s.sendEvent(l.id, jsonwire.Append(nil, fire, "", 0))
	if onTarget && r.Judge() != message.ServerJudge {
		claim := jsonwire.HitRep{
			Shot:   l.shot,
			Target: playerID(l.partner),
			Part:   partnerShape.Hitboxes[0].Part,
			Pos:    new(jsonwire.Vec(r.Body(l.partner).Pos)),
		}
		s.sendEvent(l.id, jsonwire.Append(nil, claim, "", 0))
	}
}

// lead returns where a shot from origin meets its partner's first hitbox, as seen at a moment.
func (l *legacyPlayer) lead(rate sim.Rate, spec *weapons.Spec, shape *sim.Shape, origin geom.Vec3, seen sim.Time) (point geom.Vec3) {
	partner := l.all[l.partner].(*legacyPlayer)
	meeting := seen
	for range 3 {
		box := shape.Place(nil, partner.bodyAt(rate, meeting).Pose())[0]
		point = box.A.Lerp(box.B, 0.5)
		if !spec.Hitscan() {
			flight := origin.Dist(point) / (spec.Projectile.Speed + spec.Projectile.Inherit*l.speed)
			meeting = seen + sim.Time(flight*float64(rate)*float64(sim.OneTick))
		}
	}
	return point
}
