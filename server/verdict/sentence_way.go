package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// This file words what a bullet went through, bounced off and ended in.

// thing names what a segment ends on, as in "plywood", "the crate" or "Bob's torso". It is empty for nothing.
func (s sentence) thing(segment *weapons.Segment) string {
	switch {
	case segment.Result == weapons.Hit:
		who, part := s.bodyOf(segment)
		return possessive(who, part)
	case segment.Result != weapons.Wall:
		return ""
	case segment.Entity != sim.NoEntity:
		return "the " + cmp.Or(s.entityKind(segment.Entity), "entity")
	case segment.Prop != 0:
		return "the cover " + strconv.Quote(s.game.Physics.Covers[segment.Prop-1].Name)
	}
	return cmp.Or(segment.Surface, "the level")
}

// bodyOf returns whom a segment ends on, and the part.
func (s sentence) bodyOf(segment *weapons.Segment) (who Player, part string) {
	who = Player{Body: segment.Target}
	kind := s.Target.Kind
	switch i := slices.IndexFunc(s.Wounds, func(w Wound) bool { return w.Victim.Body == segment.Target }); {
	case i >= 0:
		who = s.Wounds[i].Victim
		kind = s.Wounds[i].Kind
	case s.Target.Relation != NoTarget && s.Target.Body == segment.Target:
		who = s.Target.Player
	default:
		return who, ""
	}
	if hitbox := ballistics.Hitbox(s.game.Kinds, kind, segment.Hitbox); hitbox != nil {
		part = hitbox.Part
	}
	return who, part
}

// entityKind returns the name of the kind of an entity that a bullet met, or nothing if the verdict lacks it.
func (s sentence) entityKind(id sim.EntityID) string {
	if e := s.Entity(id); e != nil && int(e.Kind) < len(s.game.Entities) {
		return s.game.Entities[e.Kind].Name
	}
	return ""
}

// pierced lists what some segments went through, as in "4 cm of plywood and 36 cm of Bob's torso".
func (s sentence) pierced(segments []weapons.Segment) string {
	var things []string
	for i := range segments {
		if segment := &segments[i]; segment.Effect == weapons.Pierced {
			things = append(things, length(segment.Thickness)+" of "+s.thing(segment))
		}
	}
	return listOf(things, " and ")
}

// through is a clause that says what some segments went through, to follow another.
func (s sentence) through(segments []weapons.Segment) string {
	if things := s.pierced(segments); things != "" {
		return ", through " + things
	}
	return ""
}

// approach returns the segments that led to a body, from the one on the body before it if there is one. It
// has those of the first bullet that met the body, and none if only a blast did.
func (s sentence) approach(body sim.BodyID) []weapons.Segment {
	for i := range s.Bullets {
		way := s.Bullets[i].Way()
		start := 0
		for j := range way {
			switch {
			case way[j].Result == weapons.Hit && way[j].Target == body:
				return way[start:j]
			case way[j].Result == weapons.Hit:
				start = j
			}
		}
	}
	return nil
}

// before returns the segments of a bullet that end short of the verdict's target.
func (s sentence) before(b *Bullet) []weapons.Segment {
	body := s.TargetBody()
	if body == nil {
		return nil
	}
	ahead := b.Aim.Dir()
	beyond := slices.IndexFunc(b.Segments, func(segment weapons.Segment) bool { return segment.Point.Sub(body.Pose.Pos).Dot(ahead) > 0 })
	if beyond < 0 {
		return b.Segments
	}
	return b.Segments[:beyond]
}

// bounces says how often a bullet bounced, and off what. It is empty if it never did.
func (s sentence) bounces(b *Bullet) string {
	var things []string
	count := 0
	for i := range b.Segments {
		if segment := &b.Segments[i]; segment.Effect == weapons.Bounced {
			count++
			if thing := s.thing(segment); !slices.Contains(things, thing) {
				things = append(things, thing)
			}
		}
	}
	times := fmt.Sprint(count, " times")
	switch count {
	case 0:
		return ""
	case 1:
		times = "once"
	case 2:
		times = "twice"
	case weapons.MaxSegments - 1: // no more are listed
		times = "at least " + times
	}
	return fmt.Sprintf("bounced %s off %s", times, listOf(things, " and "))
}

// course returns the clauses that say what a bullet did before it ended.
func (s sentence) course(b *Bullet) []string {
	if things := s.pierced(b.Segments); things != "" {
		return []string{s.bounces(b), "went through " + things}
	}
	return []string{s.bounces(b)}
}

// stop says how a bullet that met no body ended, without the distance.
func (s sentence) stop(b *Bullet) string {
	way := b.Way()
	last := &way[len(way)-1]
	if last.Thickness > 0 {
		return fmt.Sprintf("stopped %s into %s, which was too thick", length(last.Thickness), s.thing(last))
	}
	return "ended in " + s.thing(last)
}

// end says how and where a bullet that met no body ended.
func (s sentence) end(b *Bullet) string {
	way := b.Way()
	switch last := &way[len(way)-1]; {
	case b.Met == weapons.Launched:
		return "was still flying when its round ended"
	case b.WentOff(s.spec()):
		return fmt.Sprintf("went off on its fuse after %.1f s", milliseconds(s.game, b.Landed-s.Launched)/1000)
	case last.Result == weapons.Miss && s.spec().Projectile.Bounces:
		return "met no body in " + length(b.Distance)
	case last.Result == weapons.Miss:
		return "met nothing in " + length(b.Distance)
	case last.Thickness > 0:
		return fmt.Sprintf("%s, after %s", s.stop(b), length(b.Distance))
	}
	return fmt.Sprintf("%s after %s", s.stop(b), length(b.Distance))
}

// ending says all that a bullet did which met no body, and then some more.
func (s sentence) ending(b *Bullet, more ...string) string {
	return listOf(slices.Concat(s.course(b), []string{s.end(b)}, more), ", and ")
}

// onward says what a bullet went through beyond the last body that it met, if anything.
func (s sentence) onward(b *Bullet) string {
	for i, segment := range slices.Backward(b.Segments) {
		if segment.Result != weapons.Hit {
			continue
		}
		if things := s.pierced(b.Segments[i+1:]); things != "" {
			return "it went on through " + things
		}
		break
	}
	return ""
}

// listOf joins the items that are not empty with commas, and the last two with a word.
func listOf(items []string, last string) string {
	items = slices.DeleteFunc(slices.Clone(items), func(item string) bool { return item == "" })
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + last + items[len(items)-1]
}

func possessive(who Player, part string) string {
	if part == "" {
		return who.String()
	}
	return who.String() + "'s " + part
}
