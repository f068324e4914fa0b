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
// It tells nothing of where a body is that is withheld from the shooter.
func (m *Match) explain(rec *verdict.Record) {
	if rec.ExplainTo == 0 || !m.seated.Has(rec.Shooter.Body) {
		return
	}
	p := m.Player(rec.Shooter.Body)
	if p.serial != rec.ExplainTo || !p.Evidence {
		return
	}
	v := rec.Verdict // a copy, from which withheld bodies can be taken out
	step := rec.Finder.Step
	if rec.HasKnown() {
		v.Target = m.namedTarget(&rec.Known)
		v.Bodies = append([]history.Body{rec.Known.Body}, v.Bodies...)
		step = rec.Known.Step
	}
	hidden := p.Relevance.Hidden
	unknown := m.unknownTo(p, &v)
	v.Wounds = slices.DeleteFunc(slices.Clone(v.Wounds), func(w verdict.Wound) bool { return hidden.Has(w.Victim.Body) && v.Claim == nil })
	told := message.Explanation{Shot: weapons.ShotID(v.Shot), Held: v.Held, Claim: v.Claim != nil, Hitbox: weapons.NoHitbox}
	finding := &v
	switch {
	case told.Claim && v.Target.Relation == verdict.Named && hidden.Has(v.Target.Body):
		return
	case told.Claim && p.Relevance.Unseen.Has(v.Target.Body):
		v.Target.Gap = 0 // which is to where it stands now
		told.Sentence = unweighed(&v).Sentence(m.Game)
	case len(v.Bullets) == 0:
		told.Sentence = v.Sentence(m.Game)
	case metAny(&v, hidden):
		finding = &rec.Verdict
		told.Sentence = hiddenSentence
		told.Way = m.clearWay(&v)
	case metAny(&v, unknown):
		told.Sentence = shorten(v.UnseenSentence(m.Game))
		told.Way = m.clearWay(&v)
	default:
		m.chooseKnownTarget(&v, unknown)
		m.noteFarTarget(&v)
		m.sendEvidence(&v, p)
		told.Sentence = shorten(v.Sentence(m.Game))
		told.Way = wholeWay(&v)
		told.Segments = verdict.TellSegments(&v, &v.Bullets[v.Target.Bullet], m.Game)
		if v.TargetBody() != nil && !m.Game.Weapons[v.Weapon].Hitscan() {
			told.Way = step
		}
		if v.Target.Relation == verdict.Met {
			told.Hitbox = v.Target.Hitbox
		}
	}
	told.Finding = string(finding.Finding())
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

// unknownTo returns the bodies whose poses in a shot's verdict its shooter may not be told.
func (m *Match) unknownTo(p *Player, v *verdict.Verdict) sim.BodySet {
	if v.Blended {
		return m.withheldAt(p.Body, v.Used).Or(p.Relevance.Hidden)
	}
	// A projectile's second finder has passed over the bodies that were withheld at each step.
	unknown := p.Relevance.Hidden
	for _, w := range v.Wounds {
		unknown.Put(w.Victim.Body, w.Unseen || unknown.Has(w.Victim.Body))
	}
	if v.Target.Relation == verdict.Met && p.Relevance.Unseen.Has(v.Target.Body) {
		unknown.Put(v.Target.Body, true)
	}
	return unknown
}

// unweighed returns the copy of a claim's verdict without by how much the server's own bullet missed.
func unweighed(v *verdict.Verdict) *verdict.Verdict {
	bare := *v
	bare.Claim = &verdict.Claim{Outcome: v.Claim.Outcome, Pos: v.Claim.Pos}
	return &bare
}

// clearWay returns the way that a shooter is told of a shot that has met a withheld body. For the hitscan
// shot in hand that is its first bullet's, with no body in it. A projectile's has no length.
func (m *Match) clearWay(v *verdict.Verdict) geom.Segment {
	way := geom.Segment{A: v.Origin, B: v.Origin}
	if v.Blended {
		shot := Shot{ShotRef: message.ShotRef{Shooter: v.Shooter.Body}, Weapon: v.Weapon, Origin: v.Origin, Aims: []geom.Aim{v.Bullets[0].Aim}}
		way.B = v.Origin.Add(m.clearTracer(&shot, 0, &m.scratch.shot).clear)
	}
	return way
}

// chooseKnownTarget gives the copy of a shot's verdict a target that is none of some bodies. None of its bullets has met one.
//
// A hitscan shot's target is chosen again whether or not it is one of them.
// Otherwise the lack of one would say that a withheld body was nearer than any other.
func (m *Match) chooseKnownTarget(v *verdict.Verdict, unknown sim.BodySet) {
	if unknown == (sim.BodySet{}) || v.Target.Relation == verdict.Met || !v.Blended && !unknown.Has(v.Target.Body) {
		return
	}
	v.Target = verdict.Target{}
	if !v.Blended { // a projectile's verdict has too few poses to choose again from
		return
	}
	finder := verdict.TargetFinder{Tracer: m.tracer, Shooter: v.Shooter, Weapon: &m.Game.Weapons[v.Weapon], Withheld: unknown}
	finder.Scan(v, finder.Weapon.Range, &ballistics.Scene{Bodies: v.Bodies, Props: m.scratch.shot.Props}, v.Used.Time())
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
	if m.World.Present().Without(p.Relevance.Withheld()).Has(body.ID) && m.World.Status(body.ID).Stint == body.Stint {
		evidence.Present = m.World.Body(body.ID).Pose()
	}
	m.reply(p, &evidence)
}
