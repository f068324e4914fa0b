package inspector

import (
	"sync"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// maxBallPaths is how many paths are kept. One more empties the cache.
const maxBallPaths = 256

// ballPaths are the latest paths of projectiles that bounce. A page that plays asks for each many times.
type ballPaths struct {
	mu    sync.Mutex
	paths map[ballKey]verdict.Path
}

type ballKey struct {
	number   int64
	velocity geom.Vec3
}

// ballPath returns the path of a projectile that bounces. A verdict lists only its first bounces, and nothing
// of its rolling, so it is resolved again through the level and the props.
func (m *match) ballPath(v *verdict.Verdict, b *verdict.Bullet) verdict.Path {
	m.balls.mu.Lock()
	defer m.balls.mu.Unlock()
	key := ballKey{v.Number, b.Velocity}
	if path, known := m.balls.paths[key]; known {
		return path
	}

	// A table of its own, since a trace uses the table's scratch space. If the file is damaged there, it has none.
	table, _ := m.Entities(min(v.Launched.Tick()-1, m.lastFrame), min(b.Landed.Tick()+1, m.lastFrame))
	tracer := ballistics.NewTracer(m.level, m.Game.Kinds)
	spec := &m.Game.Weapons[v.Weapon]
	now := ballistics.Launch(&spec.Projectile, v.Origin, b.Velocity, v.Launched, m.Game.TickRate)
	path := verdict.Path{now}
	for now.Time < b.Landed && !now.Spent() {
		next := ballistics.Step(&spec.Projectile, now, m.Game.TickRate)
		scene := ballistics.Scene{Props: m.propsAt(v.SceneTime(next.Time, &m.Game), table)}
		now = tracer.Resolve(ballistics.Shot{Weapon: spec, Shooter: v.Shooter.Body, From: &now, To: &next}, &scene).Next
		path = append(path, now)
	}

	if m.balls.paths == nil || len(m.balls.paths) == maxBallPaths {
		m.balls.paths = map[ballKey]verdict.Path{}
	}
	m.balls.paths[key] = path
	return path
}
