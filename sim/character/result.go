package character

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/sim"
)

func newResult(r *rig, p *plan, boxes []sim.Hitbox) (*Result, error) {
	c := &sim.Character{
		Joints:     r.bakedJoints(p.aim != nil || r.armsAreRaised(p.byKey["idle"].at(0))),
		Head:       uint8(r.head),
		LeftHand:   uint8(max(r.arms[0].end, r.arms[0].lower)),
		RightHand:  uint8(max(r.arms[1].end, r.arms[1].lower)),
		StateClips: p.stateClips,
		Model:      r.transform,
	}
	result := &Result{Character: c, Hitboxes: boxes, Height: r.height, rig: r, plan: p}
	baker := newBaker(r, boxes)
	for stance, plays := range p.plays {
		for which, m := range plays {
			if !slices.Contains(result.motions, m) {
				if err := result.addClip(baker, m); err != nil {
					return nil, err
				}
			}
			c.Plays[stance][which] = uint8(slices.Index(result.motions, m))
		}
		result.Eye[stance] = plays[sim.Idle].mean(r.headCentre).Z
		result.Top[stance] = r.topOf(plays[sim.Idle])
	}
	r.warnOfClips(p.chosen)
	result.Warnings = r.warnings
	return result, nil
}

func (result *Result) addClip(b *baker, m *motion) error {
	r := b.rig
	clip, worst := b.bake(m)
	name := "a pose that was made for it"
	if m.clip != nil {
		name = fmt.Sprintf("the clip %.80q", m.clip.name)
	}
	for _, p := range m.poses(8) {
		if low, high := r.extent(p, up); !(high-low < 4*r.height && high-low > r.height/25 && p[hips].Pos.Len() < 10*r.height) {
			return fmt.Errorf("%s has the body at another scale or place than its rest pose: "+
				"apply the armature's transform, and export again", name)
		}
	}
	isFirstUse := !slices.ContainsFunc(result.motions, func(other *motion) bool { return other.clip == m.clip })
	if m.clip != nil && isFirstUse {
		const keys = 12 // few, since a game waits for this
		r.warnOfError(b, m.clip, max(worst, b.errorBeforeKeys(&clip, m, keys)))
		if m.closed > 0.08*r.height {
			r.warn("the clip %.80q does not loop: it ends %.0f cm from how it starts, so its last quarter was bent to meet that",
				m.clip.name, 100*m.closed)
		}
	}
	result.Character.Clips = append(result.Character.Clips, clip)
	result.motions = append(result.motions, m)
	return nil
}

// warnOfError says why the hitboxes cannot follow a clip, if they cannot.
func (r *rig) warnOfError(b *baker, c *clip, worst float64) {
	limit := 5 * b.budget
	if worst > limit {
		r.warn("the clip %.80q is too jerky or long to follow, so hitboxes are up to %.0f cm off it: use linear keys, or shorten it",
			c.name, 100*worst)
	}
	if stretch := r.stretchOf(c, b.boxes); stretch > limit && !r.stretched {
		r.stretched = true
		r.warn("the clip %.80q scales its bones, or the armature is scaled unevenly, so hitboxes are up to %.0f cm off it", c.name, 100*stretch)
	}
}

// bakedJoints shares the aim out along the spine. The head takes all of it, and so do arms that hold something.
func (r *rig) bakedJoints(armsAim bool) []sim.Joint {
	const chestPitch, neckPitch = 0.11, 0.22 // with more, a steep aim takes the head out of the capsule, and through a wall

	joints := make([]sim.Joint, len(r.joints))
	for i, j := range r.joints {
		baked := sim.Joint{Parent: sim.NoJoint}
		if j.parent != none {
			baked = joints[j.parent]
			baked.Parent = uint8(j.parent)
		}
		baked.Name = wireText(r.model.nodes[j.node].name)
		baked.Node = j.node
		isArm := i == r.arms[0].upper || i == r.arms[1].upper
		switch place := slices.Index(r.spine, i); {
		case place >= 0:
			baked.Twist = float64(place+1) / float64(len(r.spine))
			baked.Pitch = chestPitch * baked.Twist
		case slices.Contains(r.neck, i):
			baked.Twist, baked.Pitch = 1, neckPitch
		case i == r.head || (isArm && armsAim):
			baked.Twist, baked.Pitch = 1, 1
		}
		joints[i] = baked
	}
	return joints
}

// wireText returns a name from a file as a welcome can carry it.
func wireText(name string) string {
	const longest = 200 // bytes
	return strings.ToValidUTF8(name[:min(len(name), longest)], "")
}

// warnOfClips says so if the file has clips, but none that could be told to be an idle or a gait.
func (r *rig) warnOfClips(chosen *choice) {
	const listed = 6
	names := chosen.library.names()
	if len(names) > 0 && chosen.upright() == nil && chosen.by["idle"] != byOption {
		r.warn("none of its clips is named like an idle, a walk or a run, so those were made: choose under clips, from %.80q",
			names[:min(len(names), listed)])
	}
}
