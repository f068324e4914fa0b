package jsonwire_test

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/jsonwire"
)

func TestPosesTurnAsAYUpClientTurnsThem(t *testing.T) {
	sin, cos := math.Sincos(math.Pi / 12) // half of 30°
	forward := geom.Vec3{X: 1}
	left := geom.Vec3{Y: 1}
	for name, c := range map[string]struct {
		pose       jsonwire.Pose
		part, want geom.Vec3
	}{
		"yaw about y is to the left":  {jsonwire.Pose{Quat: &[4]float64{0, sin, 0, cos}}, forward, geom.Vec3{X: 0.866, Y: 0.5}},
		"pitch about x is up":         {jsonwire.Pose{Quat: &[4]float64{sin, 0, 0, cos}}, forward, geom.Vec3{X: 0.866, Z: 0.5}},
		"roll about z drops the left": {jsonwire.Pose{Quat: &[4]float64{0, 0, sin, cos}}, left, geom.Vec3{Y: 0.866, Z: -0.5}},
		"a quaternion that is long":   {jsonwire.Pose{Quat: &[4]float64{1.5 * sin, 0, 0, 1.5 * cos}}, forward, geom.Vec3{X: 0.866, Z: 0.5}},
		"straight up":                 {jsonwire.Pose{Quat: &[4]float64{0.7071, 0, 0, 0.7071}}, forward, geom.Vec3{Z: 1}},
		"a body yaw past a full turn": {jsonwire.Pose{Turret: &jsonwire.Turret{BodyYaw: 13 * math.Pi / 6}}, forward, geom.Vec3{X: 0.866, Y: 0.5}},
	} {
		body := c.pose.Body()
		again := jsonwire.PoseOf(body.Pose(), c.pose.Turret != nil).Body()
		for _, facing := range []geom.Quat{body.Facing.Quat(), again.Facing.Quat()} {
			if got := facing.Rotate(c.part); got.Dist(c.want) > 0.001 {
				t.Errorf("%s: got %v, want %v", name, got, c.want)
			}
		}
	}
}

func TestATurretAimsInTheWorld(t *testing.T) {
	body := jsonwire.Pose{Turret: &jsonwire.Turret{Yaw: math.Pi / 2, Pitch: math.Pi / 6, BodyYaw: 1}}.Body()
	if got := body.Aim.Dir(); got.Dist(geom.Vec3{Y: 0.866, Z: 0.5}) > 0.001 {
		t.Errorf("it aims along %v", got)
	}
}

func TestRoundedPosesAreShortInJSON(t *testing.T) {
	pose := jsonwire.Pose{Pos: jsonwire.Vec{X: 1.23456, Y: 1e-9, Z: -1e-9}, Quat: &[4]float64{-1e-9, 0.123456, 0, 1}}
	text, err := json.Marshal(pose.Rounded())
	if want := `{"p":[0,0,-1.235],"q":[0,0.1235,0,1]}`; err != nil || string(text) != want {
		t.Errorf("got %s, %v", text, err)
	}
	var back jsonwire.Pose
	if err := json.Unmarshal(text, &back); err != nil || back.Pos != pose.Rounded().Pos {
		t.Errorf("it reads back as %+v, %v", back, err)
	}
}
