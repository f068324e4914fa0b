package ballistics

import (
	"math"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

const (
	// cameraSlack is how far a camera may be out, for a shooter whose predicted
	// eye is a little off.
	cameraSlack = 0.25
	// cameraGap is the room that a shortened boom leaves to the wall.
	cameraGap = 0.2
	// maxTurnCos is the cosine of the 45° that a gun turns from the aim toward a
	// point. Only a body at point-blank range turns it further.
	maxTurnCos = math.Sqrt2 / 2
	// aimDepth is how far into a surface a crosshair's point lies, so that a line to it
	// from elsewhere cannot stop just short.
	aimDepth = 0.01
	// muzzleClearance is the metres that a gun needs between it and the ground under the eye.
	muzzleClearance = 0.1
	// meleeSight is within how many metres the crosshair's point is sought for a swing.
	meleeSight = 500
)

// PlaceCamera returns where the camera is with a boom: held to the envelope, and
// shortened if a wall is in the way.
func (t *Tracer) PlaceCamera(camera *weapons.Camera, boom, eye geom.Vec3, aim geom.Aim, scene *Scene) geom.Vec3 {
	side := geom.Vec3{Y: boom.Y, Z: boom.Z}
	side = side.Unit().Scale(min(side.Len(), camera.MaxSide))
	back := geom.Vec3{X: min(max(boom.X, -camera.MaxBack), 0)}
	ray, length := rayBetween(eye, eye.Add(aim.Rotate(side.Add(back))))
	if length > 0 {
		wall := t.clipToWorld(ray, weapons.Impact{Distance: length + cameraGap}, scene)
		length = max(wall.Distance-cameraGap, 0)
	}
	return ray.At(length).Float32()
}

// Look returns the sight from a camera: up to whatever is under its crosshair.
func (t *Tracer) Look(spec *weapons.Spec, camera geom.Vec3, aim geom.Aim, scene *Scene, shooter sim.BodyID) weapons.Sight {
	reach := spec.Range
	if spec.IsMelee() { // whose own range may not even get from the camera to the body
		reach = meleeSight
	}
	seen := t.Trace(geom.Ray{Origin: camera, Dir: aim.Dir()}, reach, scene, shooter)
	return weapons.Sight{Aim: aim, Camera: camera, Distance: float64(float32(seen.Distance + aimDepth))}
}

// CameraValid reports whether a sight's camera is within the envelope, in plain view
// of the eye, and in plain view of its point or of a body on the way to it.
func (t *Tracer) CameraValid(camera *weapons.Camera, sight weapons.Sight, eye geom.Vec3, scene *Scene, shooter sim.BodyID) bool {
	dir := sight.Aim.Dir()
	boom := sight.Camera.Sub(eye)
	back := -boom.Dot(dir)
	side := boom.AddScaled(dir, -boom.Dot(dir)).Len()
	inEnvelope := back >= -cameraSlack && back <= camera.MaxBack+cameraSlack && side <= camera.MaxSide+cameraSlack
	distanceValid := sight.Distance > 0 && sight.Distance < 1e6
	if !inEnvelope || !distanceValid || !t.Clear(eye, sight.Camera, scene) {
		return false
	}
	// A body that a cover encloses can be shot, although the line to it is not clear.
	ray := geom.Ray{Origin: sight.Camera, Dir: dir}
	return t.Clear(sight.Camera, ray.At(max(sight.Distance-cameraSlack, 0)), scene) ||
		t.Trace(ray, sight.Distance+cameraSlack, scene, shooter).Result == weapons.Hit
}

// Line returns the line of a shot. In first person it is the sight's own, or
// runs from the muzzle to what that meets. In third person it runs from the muzzle
// to what the camera's ray meets. Top-down, it runs from the muzzle along the aim.
func (t *Tracer) Line(
	spec *weapons.Spec, view sim.Perspective, eye geom.Vec3, sight weapons.Sight, scene *Scene, shooter sim.BodyID,
) weapons.Line {
	if view == sim.FirstPerson && !spec.FromMuzzle {
		return weapons.Line{Origin: eye, Aim: sight.Aim}
	}
	muzzle, jammed := t.placeMuzzle(spec.Muzzle, eye, sight.Aim, scene, shooter)
	if jammed {
		return weapons.Line{Origin: eye, Aim: geom.AimAlong(muzzle.Sub(eye).Unit()), Jammed: true}
	}
	if view == sim.TopDown {
		return weapons.Line{Origin: muzzle, Aim: sight.Aim}
	}

	if sight.Distance == 0 {
		sight.Camera = eye
	}
	// The point is found afresh: one in mid-air would swing the gun wherever a cheater liked.
	sight = t.Look(spec, sight.Camera, sight.Aim, scene, shooter)
	dir := sight.Aim.Dir()
	point := sight.Camera.AddScaled(dir, sight.Distance)
	ray, length := rayBetween(muzzle, point)
	smallTurn := ray.Dir.Dot(dir) >= maxTurnCos
	aheadOfEye := point.Sub(eye).Dot(dir) > 0
	if smallTurn || aheadOfEye && t.Trace(ray, length, scene, shooter).Result == weapons.Hit {
		return weapons.Line{Origin: muzzle, Aim: geom.AimAlong(ray.Dir)}
	}
	return weapons.Line{Origin: muzzle, Aim: sight.Aim} // the crosshair is on something beside or behind the gun
}

// placeMuzzle returns where a muzzle is, and whether anything is between it and the eye. If the eye is too
// low for the gun to hang where it should, as when its shooter is prone, the gun is held halfway to the ground.
func (t *Tracer) placeMuzzle(offset, eye geom.Vec3, aim geom.Aim, scene *Scene, shooter sim.BodyID) (muzzle geom.Vec3, jammed bool) {
	place := func() (geom.Vec3, bool) {
		muzzle := eye.Add(aim.Rotate(offset))
		barrel, length := rayBetween(eye, muzzle)
		return muzzle, length > 0 && t.Trace(barrel, length, scene, shooter).Result != weapons.Miss
	}
	muzzle, jammed = place()
	if !jammed || offset.Z >= 0 {
		return muzzle, jammed
	}
	ground := t.TraceScenery(geom.Ray{Origin: eye, Dir: geom.Vec3{Z: -1}}, muzzleClearance-offset.Z, scene)
	if ground.Result != weapons.Wall {
		return muzzle, true
	}
	offset.Z = max(offset.Z, -ground.Distance/2)
	return place()
}

// WithRecoil returns the line's aim with recoil.
func WithRecoil(l weapons.Line, recoil geom.Aim) geom.Aim {
	if l.Jammed {
		return l.Aim
	}
	return sim.LegalAim(l.Aim.Plus(recoil))
}
