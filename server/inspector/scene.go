package inspector

import (
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// trailTime is how long a bullet's trail stays in the scene.
const trailTime = 120 * time.Millisecond

// scene is the world at one moment.
type scene struct {
	Seconds  float64  `json:"seconds"`
	Bodies   []body   `json:"bodies"`
	Covers   []box    `json:"covers"`
	Entities []entity `json:"entities"`
	Trails   []path   `json:"trails"` // that bullets took
	Aims     []path   `json:"aims"`   // that shooters aimed along
}

// body is a body with its hitboxes in place.
type body struct {
	ID        sim.BodyID `json:"id"`
	Name      string     `json:"name"`
	Kind      uint8      `json:"kind"`
	Team      sim.Team   `json:"team"`
	Health    int        `json:"health"`
	Weapon    uint8      `json:"weapon"`
	Grounded  bool       `json:"grounded"`
	Reloading bool       `json:"reloading"`
	Position  point      `json:"position"`
	Eye       point      `json:"eye"`
	Aim       aim        `json:"aim"`
	Crouch    float64    `json:"crouch"`
	Prone     float64    `json:"prone"`
	Lean      float64    `json:"lean"`
	Hitboxes  []hitbox   `json:"hitboxes"`
}

type hitbox struct {
	Part   string  `json:"part"`
	A      point   `json:"a"`
	B      point   `json:"b"`
	Radius float64 `json:"radius"`
}

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	Z float64 `json:"z"`
}

type path []point

type box struct {
	Min point `json:"min"`
	Max point `json:"max"`
}

func boxOf(b geom.Box) box { return box{point(b.Min), point(b.Max)} }

// aim is in radians.
type aim struct {
	Yaw   float64 `json:"yaw"`
	Pitch float64 `json:"pitch"`
}

func aimOf(a geom.Aim) aim { return aim{a.Yaw.Radians(), a.Pitch.Radians()} }

// sceneAt returns the match as the server had it at a moment, with nothing rewound.
func (m *match) sceneAt(t sim.Time) (scene, error) {
	bodies, err := m.poses.at(t)
	if err != nil {
		return scene{}, err
	}
	table, err := m.entities.between(t.Tick(), t.Tick())
	s := m.newScene(t, bodies, m.propsAt(t, table))
	since := t - m.Game.TickRate.Time(trailTime)
	for i, end := m.shotsBy(since-m.longestFlight), m.shotsBy(t); i < end; i++ {
		v := &m.shots[i].Verdict
		recent := v.Tick.Time() > since
		onlyAimed := v.Result() == verdict.Deferred && len(v.Bullets) == 0 && v.Camera != (geom.Vec3{})
		if recent && onlyAimed {
			s.Aims = append(s.Aims, m.aimLine(v, v.Camera))
		}
		for j := range v.Bullets {
			b := &v.Bullets[j]
			visible := recent
			if !m.hitscan(v) {
				visible = b.Landed > since
			}
			if visible {
				s.Trails = append(s.Trails, m.trail(v, b, since, t))
			}
		}
	}
	return s, err
}

func (m *match) newScene(t sim.Time, bodies []history.Body, props ballistics.Props) scene {
	s := scene{Seconds: m.seconds(t), Bodies: []body{}, Covers: []box{}, Trails: []path{}, Aims: []path{}}
	s.Entities = placeEntities(props.Entities, bodies, props.Except)
	for i := range bodies {
		b := &bodies[i]
		s.Bodies = append(s.Bodies, body{
			ID:        b.ID,
			Name:      m.nameOf(b, t),
			Kind:      b.Kind,
			Team:      b.Team,
			Health:    b.Health,
			Weapon:    b.Weapon,
			Grounded:  b.Grounded,
			Reloading: b.Reloading,
			Position:  point(b.Pose.Pos),
			Eye:       point(m.eyeOf(b)),
			Aim:       aimOf(b.Pose.Aim),
			Crouch:    b.Pose.Crouch,
			Prone:     b.Pose.Prone,
			Lean:      b.Pose.Lean,
			Hitboxes:  m.hitboxes(b),
		})
	}
	for _, cover := range props.Covers {
		s.Covers = append(s.Covers, boxOf(cover))
	}
	return s
}

func (m *match) propsAt(t sim.Time, entities *sim.Entities) (props ballistics.Props) {
	if !m.Legacy {
		props.SetAt(ballistics.PropSource{Physics: &m.Game.Physics, Rate: m.Game.TickRate, Entities: entities}, t)
	}
	return props
}

func (m *match) eyeOf(b *history.Body) geom.Vec3 {
	return m.Game.Kinds[b.Kind].Shape.EyeIn(&b.Pose)
}

// hitboxes returns none for a nil body.
func (m *match) hitboxes(b *history.Body) []hitbox {
	placed := []hitbox{}
	if b == nil {
		return placed
	}
	shape := &m.Game.Kinds[b.Kind].Shape
	for i, capsule := range shape.Place(nil, b.Pose) {
		placed = append(placed, hitbox{shape.Hitboxes[i].Part, point(capsule.A), point(capsule.B), capsule.Radius})
	}
	return placed
}
