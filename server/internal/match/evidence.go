package match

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

// explain sends a finished verdict to its shooter, if that has asked for evidence.
// It tells nothing of where a body is that the rules hide from the shooter.
func (m *Match) explain(rec *verdict.Record) {
	if rec.ExplainTo == 0 || !m.seated.Has(rec.Shooter.Body) {
		return
	}
	p := m.Player(rec.Shooter.Body)
	if p.serial != rec.ExplainTo || !p.Evidence {
		return
	}
	v := rec.Verdict // a copy, from which hidden bodies can be taken out
	told := message.Explanation{Shot: weapons.ShotID(v.Shot), Held: v.Held, Claim: v.Claim != nil, Hitbox: weapons.NoHitbox}
	switch {
	case told.Claim && v.Target.Relation == verdict.Named && p.Relevance.Withheld().Has(v.Target.Body):
		return
	case len(v.Bullets) == 0:
		told.Sentence = v.Sentence(m.Game)
	case metAny(&v, p.Relevance.Withheld()):
		told.Sentence = hiddenSentence
		told.Way = wholeWay(&v)
	default:
		m.omitHidden(&v, p)
		m.sendEvidence(&v, p)
		told.Sentence = shorten(v.Sentence(m.Game))
		told.Way = wholeWay(&v)
		told.Segments = verdict.TellSegments(&v, &v.Bullets[v.Target.Bullet], m.Game)
		if v.TargetBody() != nil && !m.Game.Weapons[v.Weapon].Hitscan() {
			told.Way = rec.Finder.Step
		}
		if v.Target.Relation == verdict.Met {
			told.Hitbox = v.Target.Hitbox
		}
	}
	told.Finding = string(v.Finding())
	m.reply(p, &told)
}

// metAny reports whether a bullet of a shot met one of some bodies.
func metAny(v *verdict.Verdict, bodies sim.BodySet) bool {
	return slices.ContainsFunc(v.Bullets, func(b verdict.Bullet) bool { return b.Meets(bodies) })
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
func (m *Match) omitHidden(v *verdict.Verdict, p *Player) {
	if p.Relevance.Withheld() == (sim.BodySet{}) && p.lastHidden < v.Used.From {
		return
	}
	v.Wounds = slices.DeleteFunc(slices.Clone(v.Wounds), func(w verdict.Wound) bool { return p.Relevance.Withheld().Has(w.Victim.Body) })
	if v.Target.Relation == verdict.Met {
		return
	}
	v.Target = verdict.Target{}
	if !v.Blended { // a projectile's verdict has too few poses to choose again from
		return
	}
	shown := slices.DeleteFunc(slices.Clone(v.Bodies), func(b history.Body) bool { return p.Relevance.Withheld().Has(b.ID) })
	finder := verdict.TargetFinder{Tracer: m.tracer, Shooter: v.Shooter, Weapon: &m.Game.Weapons[v.Weapon]}
	scene := &ballistics.Scene{Bodies: shown, Props: m.scratch.shot.Props}
	finder.Scan(v, finder.Weapon.Range, scene, v.Used.Time())
	v.Target = finder.Target
	if v.Target.Relation != verdict.NoTarget {
		v.Target.Player = m.who(v.Target.Body, v.Target.Time)
	}
}

// sendEvidence shows a player the target of its shot, if that has one.
func (m *Match) sendEvidence(v *verdict.Verdict, p *Player) {
	body := v.TargetBody()
	if body == nil {
		return
	}
	evidence := message.Evidence{
		Shot:    weapons.ShotID(v.Shot),
		Held:    v.Held,
		Body:    body.ID,
		Kind:    body.Kind,
		Gap:     v.Target.Gap,
		Rewound: body.Pose,
		Present: body.Pose,
	}
	if m.World.Present().Has(body.ID) && m.World.Status(body.ID).Stint == body.Stint {
		evidence.Present = m.World.Body(body.ID).Pose()
	}
	m.reply(p, &evidence)
}
