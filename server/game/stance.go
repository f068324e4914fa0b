package game

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// readStances reads whether a body goes prone and leans. Its walker and the rest of its shape must have been read.
func (f *file) readStances(body *table, k *sim.Kind) {
	f.onlyBinary(body, "prone", "lean")
	walker, walks := k.Walking()
	prone, goesProne := body.feature("prone")
	lean, leans := body.feature("lean")
	const needsWalker = "for a body that walks: give one with a mover of its own a movement table, even an empty one"
	body.requireEffect(walks || !goesProne, needsWalker, "prone")
	body.requireEffect(walks || !leans, needsWalker, "lean")

	lying := sim.DefaultLying(&walker)
	if goesProne && k.Shape.Character != nil && f.doc.err == nil {
		lying.Length = min(lyingLength(&k.Shape), 2*walker.Height)
	}
	eye := readProne(prone, &lying, &walker, k.Shape.Eye.Prone)
	k.Shape.Eye.Prone = 0
	if goesProne && walks {
		walker.Prone = lying
		if len(k.Movement) > 0 {
			k.Movement = walker.Spec().Numbers
		} else {
			k.Mover = walker.Spec()
		}
		k.Shape.LieDown(lying.Height, eye)
		prone.locate("eye", &k.Shape.Eye.Prone)
	}
	if slices.ContainsFunc(k.Shape.Hitboxes, func(h sim.Hitbox) bool { return h.Prone != geom.Segment{} }) && !goesProne {
		body.fail("prone", "must be true or a table, since one of the body's hitboxes says where it is when prone")
	}

	leaning, reach := readLean(lean, &walker)
	if leans {
		k.Leaning = leaning
		k.Shape.LeanReach = reach
	}
}

// lyingLength returns how far a prone character reaches behind its head.
func lyingLength(shape *sim.Shape) float64 {
	return max(-boundsOf(shape.Place(nil, sim.Body{Crouch: 1, Prone: 1}.Pose())).Min.X, 0)
}

// readProne reads how a walker lies, and returns how high its eye then is. modelEye is where its character has that, or 0.
func readProne(t *table, l *sim.Lying, w *sim.Walker, modelEye float64) (eye float64) {
	const highestEye = 0.8 // by default, as a share of the height

	eye = modelEye
	t.number("eye", &eye)
	l.Height = min(max(l.Height, eye/highestEye), w.CrouchHeight)
	t.number("height", &l.Height)
	if t.has("height") && (l.Height < 0.1 || l.Height > w.CrouchHeight) {
		t.fail("height", "is %v, and must be from 0.1 to the crouch height (%.4g), in metres", l.Height, w.CrouchHeight)
	}
	switch {
	case t.has("eye"):
		if eye < 0.1*l.Height || eye > 0.9*l.Height {
			t.fail("eye", "is %v, and must be from 10%% to 90%% of the prone height (%.4g), in metres", eye, l.Height)
		}
	case eye == 0:
		eye = l.Height / 2
	default:
		eye = min(max(eye, (1-highestEye)*l.Height), highestEye*l.Height)
	}
	t.between("length", &l.Length, 0, 2*w.Height)
	t.between("speed", &l.Speed, 0, 10_000)
	t.radians("turn_speed", &l.TurnSpeed, 50_000)
	readSeconds(t, "time", &l.Time)
	return eye
}

func readLean(t *table, w *sim.Walker) (l sim.Leaning, reach float64) {
	const reachShare = 0.4 / 1.8 // of the height

	reach = reachShare * w.Height
	t.number("reach", &reach)
	if t.has("reach") && (reach <= 0 || reach > w.Height/2) {
		t.fail("reach", "is %v, and must be above 0 and at most half the body's height (%.4g), in metres", reach, w.Height/2)
	}
	l.Time = 0.2
	readSeconds(t, "time", &l.Time)
	speed := 0.75
	t.between("speed", &speed, 0, 1)
	l.Slowdown = 1 - speed
	return l, reach
}

// readSeconds reads a duration of up to a minute.
func readSeconds(t *table, key string, seconds *float64) {
	var d time.Duration
	t.duration(key, &d)
	within(t, key, d, 0, time.Minute)
	if t.has(key) {
		*seconds = d.Seconds()
	}
}
