package ballistics

import (
	"crypto/sha256"
	"math"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

func TestSpreadFillsItsConeEvenly(t *testing.T) {
	const rings, sectors, shots = 4, 8, 8000
	secret := weapons.Secret{1}
	for _, degrees := range []float64{0.4, 20} {
		for _, aim := range []geom.Aim{{}, {Yaw: geom.Degrees(179.9), Pitch: geom.Degrees(-60)}, {Yaw: geom.Degrees(30), Pitch: geom.QuarterTurn}} {
			cone := geom.Degrees(degrees)
			ahead := aim.Dir()
			left := geom.Aim{Yaw: aim.Yaw + geom.QuarterTurn}.Dir()
			up := ahead.Cross(left)

			var cells [rings * sectors]float64 // of equal solid angle
			for shot := range uint64(shots) {
				dir := Spread(&secret, aim, cone, shot).Dir()
				share := (1 - dir.Dot(ahead)) / (1 - math.Cos(cone.Radians()))
				if share > 1.0001 {
					t.Fatalf("shot %d along %+v is outside the cone of %v°", shot, aim, degrees)
				}
				sector := int(uint32(geom.Atan2(dir.Dot(up), dir.Dot(left))) / (1 << 32 / sectors))
				cells[min(int(share*rings), rings-1)*sectors+sector]++
			}
			chiSquare := 0.0
			expected := float64(shots) / float64(len(cells))
			for _, n := range cells {
				chiSquare += (n - expected) * (n - expected) / expected
			}
			if chiSquare > 61.1 { // an even spread exceeds this once in a thousand secrets
				t.Errorf("a cone of %v° along %+v is uneven: χ² is %.0f for %v", degrees, aim, chiSquare, cells)
			}
		}
	}
}

func TestSpreadDependsOnTheShotAndEveryByteOfTheSecret(t *testing.T) {
	cone := geom.Degrees(5)
	seen := map[geom.Aim]bool{}
	for i := range len(weapons.Secret{}) {
		var secret weapons.Secret
		secret[i] = 1
		for _, shot := range []uint64{1, 2, 1<<32 + 1} {
			aim := Spread(&secret, geom.Aim{}, cone, shot)
			if seen[aim] || aim != Spread(&secret, geom.Aim{}, cone, shot) {
				t.Errorf("with byte %d set, shot %d does not have one direction of its own", i, shot)
			}
			seen[aim] = true
		}
	}
}

func TestWithoutSpreadAShotGoesExactlyWhereItIsAimed(t *testing.T) {
	aim := geom.Aim{Yaw: 123456789, Pitch: -987654321}
	if got := Spread(new(weapons.Secret), aim, 0, 7); got != aim {
		t.Errorf("got %+v, want %+v", got, aim)
	}
}

// These are the figures of docs/protocol.md, worked out from its words alone.
func TestSeededSpreadIsAsDocumented(t *testing.T) {
	var seed weapons.Secret
	for i := range seed {
		seed[i] = byte(i)
	}
	got := Spread(&seed, geom.Aim{Yaw: geom.Degrees(45), Pitch: geom.Degrees(10)}, geom.Degrees(5), BulletNumber(2, 2, 1))
	yaw, pitch := got.Yaw.Degrees(), got.Pitch.Degrees()
	if math.Abs(yaw-43.657518) > 1e-5 || math.Abs(pitch-13.828832) > 1e-5 {
		t.Errorf("got yaw %v and pitch %v", yaw, pitch)
	}
}

func TestASeedIsAHashOfItsSecret(t *testing.T) {
	secret := weapons.Secret{1}
	seed := Seed(&secret)
	if want := sha256.Sum256([]byte("seed\x01" + strings.Repeat("\x00", 31))); seed != want || secret != (weapons.Secret{1}) {
		t.Fatalf("the seed is %x and the secret %x", seed, secret)
	}
	for draw := range uint64(100) {
		if aim := (geom.Aim{}); Spread(&seed, aim, geom.Degrees(5), draw) == Spread(&secret, aim, geom.Degrees(5), draw) {
			t.Errorf("the seed foretells the secret's draw %d", draw)
		}
	}
}
