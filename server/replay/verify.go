package replay

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// Verification is what came of resolving a recording's shots again.
type Verification struct {
	Shots      int `json:"shots"`    // all that it has, refused ones included
	Claims     int `json:"claims"`   // which are not checked
	Traced     int `json:"traced"`   // the hitscan shots that the server traced
	Flown      int `json:"flown"`    // the shots of projectiles that it flew
	Segments   int `json:"segments"` // of their bullets, that are as they were recorded
	Wounds     int `json:"wounds"`   // to bodies and entities, whose amounts are the weapon's
	Mismatches int `json:"mismatches"`
	// First has the first 20 mismatches.
	First []Mismatch `json:"first_mismatches"`
	// Unchecked is what the file has too little to check.
	Unchecked []Unchecked `json:"unchecked"`

	// A file from another revision of the simulation than this release's can have
	// mismatches with nothing wrong.
	Revision      int  `json:"revision"`
	OtherRevision bool `json:"other_revision"`
}

// Mismatch is a shot that does not resolve as it was recorded.
type Mismatch struct {
	Number  int64  `json:"number"` // of its verdict
	Problem string `json:"problem"`
}

// Unchecked is something that could not be checked in some verdicts.
type Unchecked struct {
	What     string `json:"what"` // and why not
	Verdicts int    `json:"verdicts"`
	First    int64  `json:"first"` // the number of one
}

// What can be left unchecked.
const (
	uncheckedClaim         = "a claim, which is its client's word"
	uncheckedUntraced      = "a shot that the server left to claims without a trace"
	uncheckedDraw          = "where in its cone the spread put a bullet, since its secret is in no file"
	uncheckedAdjusted      = "damage or healing after the rules changed it; the weapon's own amount was checked"
	uncheckedFormat1Damage = "damage that is not the weapon's, since format 1 does not say whether the rules changed it"
	uncheckedFormat1Bodies = "what a projectile or a blast at the present did to bodies, since format 1 lacks their exact poses"
	uncheckedLegacyBlast   = "a legacy shot's blast, whose size its client chose"
	uncheckedOthers        = "whether other bodies were in the way, since no frame has them as they were tested"
	uncheckedGap           = "by how much a projectile missed a body that the frames do not have on both sides of that moment"
	uncheckedEntities      = "a shot beside an entity that changed within that very tick"
	uncheckedEnclosed      = "a projectile that flew through a door or an entity which a body stood in"
	uncheckedCrowd         = "a shot that met more bodies than a verdict keeps"
)

const (
	maxMismatches = 20
	maxWaiting    = 4 * maxChunkItems // verdicts between two frames
)

// Verify resolves every shot again, from its recorded origin and true direction, against the
// recorded level, poses and entities: a hitscan bullet at once, and a projectile step by step. Each bullet must
// lie in its cone, have the same segments and do the same damage. docs/verdicts.md has the limits.
func (f *File) Verify() (Verification, error) {
	result := Verification{First: []Mismatch{}, Unchecked: []Unchecked{}, Revision: f.Revision, OtherRevision: f.Revision != sim.Revision}
	c, err := newVerifier(f)
	if err != nil {
		return result, err
	}
	var waiting []*verdict.Verdict // for the frame that has the changes of their last tick
	for chunk, err := range f.Chunks(0) {
		if err != nil {
			return result, err
		}
		c.addChunk(chunk)
		for i := range chunk.Verdicts {
			waiting = append(waiting, &chunk.Verdicts[i])
		}
		for len(waiting) > 0 && (lastTick(waiting[0]) <= c.scenery.known || len(waiting) > maxWaiting) {
			result.add(c.check(waiting[0]))
			waiting = waiting[1:]
		}
	}
	for _, v := range waiting {
		result.add(c.check(v))
	}
	return result, nil
}

// lastTick returns the tick in which a verdict's last bullet ended.
func lastTick(v *verdict.Verdict) sim.Tick {
	last := v.Tick
	for i := range v.Bullets {
		last = max(last, (v.Bullets[i].Landed + sim.OneTick - 1).Tick())
	}
	return last
}

// add counts what came of one verdict.
func (r *Verification) add(c *shotCheck) {
	switch {
	case c.Claim != nil:
		r.Claims++
	case len(c.Bullets) == 0:
		r.Shots++
	case c.spec.Hitscan():
		r.Shots++
		r.Traced++
	default:
		r.Shots++
		r.Flown++
	}
	r.Segments += c.segments
	r.Wounds += c.wounds
	for _, what := range c.unchecked {
		i := slices.IndexFunc(r.Unchecked, func(u Unchecked) bool { return u.What == what })
		if i < 0 {
			i = len(r.Unchecked)
			r.Unchecked = append(r.Unchecked, Unchecked{What: what, First: c.Number})
		}
		r.Unchecked[i].Verdicts++
	}
	if c.mismatch == nil {
		return
	}
	r.Mismatches++
	if len(r.First) < maxMismatches {
		r.First = append(r.First, Mismatch{c.Number, c.mismatch.Error()})
	}
}

// verifier is what all the shots of a file are checked against.
type verifier struct {
	file    *File
	game    *message.Game
	level   *level.Level
	tracer  *ballistics.Tracer
	poses   *publishedPoses
	scenery *scenery
}

func newVerifier(f *File) (*verifier, error) {
	l, err := f.Level()
	if err != nil {
		return nil, err
	}
	c := &verifier{file: f, game: &f.Game, level: l, tracer: ballistics.NewTracer(l, f.Game.Kinds)}
	c.tracer.Quirks = ballistics.Quirks{FirstListed: f.Legacy, FromCentre: f.Legacy}

	var longestFlight time.Duration
	for i := range c.game.Weapons {
		longestFlight = max(longestFlight, c.game.Weapons[i].Projectile.Lifetime)
	}
	// A verdict may wait for the next chunk, and is checked when all of that has been read.
	keep := c.game.TickRate.Ticks(longestFlight+c.game.MaxRewind+3*time.Second) + c.game.MaxSpan()
	c.poses = &publishedPoses{header: &f.Header, keep: keep}
	c.scenery = newScenery(&f.Header, l, keep)
	return c, nil
}

func (c *verifier) addChunk(chunk *Chunk) {
	c.poses.addChunk(chunk)
	c.scenery.addChunk(chunk)
}

// shotCheck is the check of one verdict. The errors of its methods are mismatches.
type shotCheck struct {
	*verifier
	*verdict.Verdict
	spec *weapons.Spec // nil if it has no bullets

	worth worth // of its bullets so far
	// doubt is why it may resolve differently with nothing wrong, or else nothing.
	// blastDoubt is the same for its damage alone.
	doubt, blastDoubt string

	segments, wounds int
	unchecked        []string
	mismatch         error
}

func (c *verifier) check(v *verdict.Verdict) *shotCheck {
	check := &shotCheck{verifier: c, Verdict: v}
	switch {
	case v.Claim != nil:
		check.leave(uncheckedClaim)
	case len(v.Bullets) > 0:
		check.spec = &c.game.Weapons[v.Weapon]
		check.mismatch = check.shot()
	case !v.Refusal.Refused():
		check.leave(uncheckedUntraced)
	}
	return check
}

// leave notes something that cannot be checked.
func (c *shotCheck) leave(what string) {
	if !slices.Contains(c.unchecked, what) {
		c.unchecked = append(c.unchecked, what)
	}
}

func (c *shotCheck) shot() error {
	if err := cmp.Or(c.cone(), c.scenery.checkMet(c.Verdict), c.contacts(), c.stintEnd()); err != nil {
		return err
	}
	if len(c.Contacts) == verdict.MaxContacts {
		c.doubt = uncheckedCrowd
	}
	err := c.bullets()
	if err == nil && (c.file.format > 1 || c.spec.Hitscan()) {
		c.doubt = cmp.Or(c.blastDoubt, c.doubt)
		err = c.damage()
	}
	if err != nil && c.doubt != "" {
		c.leave(c.doubt)
		return nil
	}
	return err
}

func (c *shotCheck) bullets() error {
	if c.spec.Hitscan() {
		return c.retrace()
	}
	for i := range c.Bullets {
		if err := c.refly(i); err != nil {
			return fmt.Errorf("bullet %d %w", i, err)
		}
	}
	return nil
}

// request returns what is resolved for each of the shot's bullets, less its ray or its step.
func (c *shotCheck) request() ballistics.Shot {
	shot := ballistics.Shot{Weapon: c.spec, Shooter: c.Shooter.Body, Team: c.Shooter.Team}
	idPassedOn := slices.ContainsFunc(c.Wounds, func(w verdict.Wound) bool { return w.Victim.Body == c.Shooter.Body && !w.Own })
	if idPassedOn && c.file.format > 1 {
		shot.Shooter = sim.Nobody
	}
	return shot
}
