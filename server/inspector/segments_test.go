package inspector

import (
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/server/replay/replaytest"
	"github.com/hindsight/hindsight/sim/geom"
)

func TestEachSortOfWeaponIsDrawn(t *testing.T) {
	m, err := readMatch(openFile(t, replaytest.Arsenal(t)))
	if err != nil {
		t.Fatal(err)
	}
	length := func(p path) float64 { return geom.Vec3(p[0]).Dist(geom.Vec3(p[len(p)-1])) }

	for number, want := range map[int64]float64{replaytest.Pierce: 0.04, replaytest.Stop: 0.5} {
		s := openShot(t, m, number)
		if len(s.Inside) != 1 || math.Abs(s.Inside[0][0].X-5) > 1e-3 || math.Abs(length(s.Inside[0])-want) > 1e-3 {
			t.Errorf("%s is inside %v", s.Verdict.Sentence, s.Inside)
		}
	}

	s := openShot(t, m, replaytest.Grenade)
	trail := s.Scene.Trails[0]
	if len(s.Bounces) < 2 || len(s.Blasts) != 1 || s.Blasts[0].Centre != trail[len(trail)-1] {
		t.Fatalf("%s has the bounces %v and the blasts %v", s.Verdict.Sentence, s.Bounces, s.Blasts)
	}
	for i, p := range trail[1:] {
		if p.Z < 0.04 || length(trail[i:i+2]) > 0.25 {
			t.Fatalf("the grenade's trail goes from %v to %v", trail[i], p)
		}
	}
	if !slices.Contains(trail, s.Bounces[1]) {
		t.Errorf("the trail misses the bounce at %v", s.Bounces[1])
	}

	s = openShot(t, m, replaytest.Swing)
	outline := s.Sweep[0]
	if width := length(outline[1 : len(outline)-1]); math.Abs(width-4*math.Sin(35*math.Pi/180)) > 1e-3 {
		t.Errorf("the swing is %v m wide", width)
	}
}

func TestAHeldBeamIsOneRow(t *testing.T) {
	m, err := readMatch(openFile(t, replaytest.Arsenal(t)))
	if err != nil {
		t.Fatal(err)
	}
	answer, err := m.serveList(httptest.NewRequest(http.MethodGet, "/", nil))
	rows := answer.(listing).Rows
	if err != nil || len(rows) != replaytest.Beam || !strings.HasPrefix(rows[replaytest.Beam-1].Sentence, "Held a beam for 1.0 s; 10 of its 10") {
		t.Errorf("got %+v, %v", rows, err)
	}
	if related := openShot(t, m, replaytest.Beam+1).Related; !slices.Equal(related, []int64{5, 7, 8, 9}) {
		t.Errorf("its second shot links to %v", related)
	}
}
