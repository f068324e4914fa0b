package room

import (
	"slices"
	"strings"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// maxSentence is the most bytes of a sentence that a client is sent. Only a blast
// among a hundred bodies or so has a longer one.
const maxSentence = 4096

// hiddenSentence replaces the sentence of a shot that met a body hidden from its shooter.
const hiddenSentence = "Met a body that is hidden from you."

// wanted reports whether anyone will read a record, so that its target is worth finding.
func (r *Room) wanted(rec *record) bool { return r.cfg.Hooks.Judged != nil || rec.asker != nil }

// explain sends a finished verdict to its shooter, if that has asked for evidence.
// It tells nothing of where a body is that the rules hide from the shooter.
func (r *Room) explain(rec *record) {
	p := rec.asker
	if p == nil || !p.evidence || !r.seated.Has(p.id) || r.units[p.id].player != p {
		return
	}
	v := rec.Verdict // a copy, from which hidden bodies can be taken out
	told := message.Explanation{Shot: weapons.ShotID(v.Shot), Held: v.Held, Claim: v.Claim != nil, Hitbox: weapons.NoHitbox}
	switch {
	case told.Claim && v.Target.Relation == verdict.Named && p.hidden.Has(v.Target.Body):
		return
	case len(v.Bullets) == 0:
		told.Sentence = v.Sentence(&r.cfg.Game)
	case metAny(&v, p.hidden):
		told.Sentence = hiddenSentence
		told.Way = wholeWay(&v)
	default:
		r.omitHidden(&v, p)
		r.sendEvidence(&v, p)
		told.Sentence = shorten(v.Sentence(&r.cfg.Game))
		told.Way = wholeWay(&v)
		if v.TargetBody() != nil && !r.cfg.Game.Weapons[v.Weapon].Hitscan() {
			told.Way = rec.search.Step
		}
		if v.Target.Relation == verdict.Met {
			told.Hitbox = v.Target.Hitbox
		}
	}
	told.Finding = string(v.Finding())
	p.conn.send(&told)
}

// metAny reports whether a bullet of a shot ended in one of some bodies.
func metAny(v *verdict.Verdict, bodies sim.BodySet) bool {
	return slices.ContainsFunc(v.Bullets, func(b verdict.Bullet) bool { return b.Met == weapons.Hit && bodies.Has(b.Body) })
}

// wholeWay returns the two ends of the bullet that a shot's sentence is about.
func wholeWay(v *verdict.Verdict) geom.Segment {
	return geom.Segment{A: v.Origin, B: v.Bullets[v.Target.Bullet].End}
}

func shorten(sentence string) string {
	if len(sentence) <= maxSentence {
		return sentence
	}
	return strings.ToValidUTF8(sentence[:maxSentence-len("…")], "") + "…"
}

// omitHidden takes the bodies that are hidden from its shooter out of the copy of
// a shot's verdict. None of its bullets has met one.
//
// A target that no bullet met is chosen again whether or not it is hidden.
// Otherwise the lack of one would say that a hidden body was nearer than any other.
func (r *Room) omitHidden(v *verdict.Verdict, p *player) {
	if p.hidden == (sim.BodySet{}) && p.lastHidden < v.Used.From {
		return
	}
	v.Wounds = slices.DeleteFunc(slices.Clone(v.Wounds), func(w verdict.Wound) bool { return p.hidden.Has(w.Victim.Body) })
	if v.Target.Relation == verdict.Met {
		return
	}
	v.Target = verdict.Target{}
	if !v.Blended { // a projectile's verdict has too few poses to choose again from
		return
	}
	shown := slices.DeleteFunc(slices.Clone(v.Bodies), func(b history.Body) bool { return p.hidden.Has(b.ID) })
	search := verdict.TargetFinder{Tracer: r.tracer, Shooter: v.Shooter}
	search.Scan(v, r.cfg.Game.Weapons[v.Weapon].Range, &ballistics.Scene{Bodies: shown, Covers: r.scene.Covers}, v.Used.Time())
	v.Target = search.Target
	if v.Target.Relation != verdict.NoTarget {
		v.Target.Player = r.who(v.Target.Body, v.Target.Time)
	}
}

// sendEvidence shows a player the target of its shot, if that has one.
func (r *Room) sendEvidence(v *verdict.Verdict, p *player) {
	body := v.TargetBody()
	if body == nil {
		return
	}
	evidence := message.Evidence{
		Shot: weapons.ShotID(v.Shot), Held: v.Held, Body: body.ID, Kind: body.Kind,
		Gap: v.Target.Gap, Rewound: body.Pose, Present: body.Pose,
	}
	if r.world.Present().Has(body.ID) && r.world.Status(body.ID).Stint == body.Stint {
		evidence.Present = r.world.Body(body.ID).Pose()
	}
	p.conn.send(&evidence)
}
