package legacybot

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/legacy"
	"github.com/hindsight/hindsight/transport/message"
)

func TestAGroundUnitStaysOnAWalkway(t *testing.T) {
	const frame = time.Second / 60
	faces := geom.Box{Min: geom.Vec3{X: -7, Y: -1, Z: -0.3}, Max: geom.Vec3{X: 7, Y: 1}}.Triangles()
	walkway, err := level.New(faces[:], nil)
	if err != nil {
		t.Fatal(err)
	}
	cfg := Config{
		Game:   &message.Game{Kinds: []sim.Kind{{Shape: sim.Humanoid()}}},
		Legacy: &legacy.Game{Units: []legacy.Unit{{Ground: true, TopSpeed: 20}}},
	}
	for seed := range uint64(6) {
		p := player{Config: cfg, level: walkway, rand: rand.New(rand.NewPCG(seed, 0)), self: ownUnit{side: &Side{}}}
		p.place(geom.Vec3{}, 0)
		travelled := 0.0
		for ; p.now < 30*time.Second; p.now += frame {
			from := p.self.pose.Pos
			p.move(frame.Seconds(), nil)
			to := p.self.pose.Pos
			travelled += to.Dist(from)
			if math.Abs(to.X) > 7 || math.Abs(to.Y) > 1 || math.Abs(to.Z) > 0.001 {
				t.Fatalf("seed %d: at %.2f", seed, to)
			}
		}
		if travelled < 30 {
			t.Errorf("seed %d: it went only %.1f m", seed, travelled)
		}
	}
}
