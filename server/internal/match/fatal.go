package match

import (
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// Fatal is an [Event]: a player who has asked for killcams is about to be killed by another body. Nothing has changed yet.
type Fatal struct {
	Victim  *Player
	Present history.Body // the victim, as it is now

	Killer     history.Body // as it is now
	KillerName string
	KillerBorn sim.Tick

	Weapon  message.WeaponIndex
	Record  *verdict.Record // of the shot or the claim; nil for damage by the rules
	Hitscan bool
	Blast   bool
	Point   geom.Vec3 // the centre of that

	// Bodies are the poses that were tested, which are those of View. The listener may keep them.
	Bodies []history.Body
	View   history.View
	// Seen is the moment of the victim's pose, which is before the view if the killer was sent it less often.
	Seen sim.Time
}

func (*Fatal) event() {}

// announceFatal emits a Fatal for a hit that is about to kill, if its victim wants that.
func (m *Match) announceFatal(from source, h *hit) {
	victim := m.units[h.victim].player
	if victim == nil || !victim.Killcam || from.attacker == h.victim || !m.World.Present().Has(from.attacker) {
		return
	}
	killer := m.units[from.attacker]
	e := &Fatal{
		Victim:     victim,
		Present:    m.presentBody(victim.Unit),
		Killer:     m.presentBody(killer),
		KillerName: m.who(killer.Body, m.now.Time()).Name,
		KillerBorn: killer.Born,
		Weapon:     from.weapon,
		Blast:      h.blast,
		Point:      h.point,
	}
	if h.record != nil && from.weapon >= 0 {
		e.Record = h.record
		e.Hitscan = m.Game.Weapons[from.weapon].Hitscan()
	}
	e.Bodies, e.View = m.testedScene(e, h.at)
	e.Bodies = slices.Clone(e.Bodies)
	if i := slices.IndexFunc(e.Bodies, func(b history.Body) bool { return b.ID == h.victim }); i >= 0 && h.tested != nil {
		e.Bodies[i] = *h.tested
	}
	e.Seen = e.View.Time()
	switch {
	case e.Hitscan:
		e.Seen -= e.Record.Mix.Delay(h.victim, e.View)
	case e.Record != nil && e.Record.Displaced.Has(h.victim) && killer.player != nil:
		mix := killer.player.Inputs.Bounds.MixAt(h.at)
		e.Seen -= mix.Delay(h.victim, e.View)
	}
	m.emit(e)
}

// testedScene returns the bodies that a fatal hit of a moment was found among, and their view.
func (m *Match) testedScene(e *Fatal, at sim.Time) ([]history.Body, history.View) {
	present := history.View{From: m.now, To: m.now}
	claimed := e.Record != nil && e.Record.Claim != nil
	switch {
	case e.Hitscan && claimed:
		return e.Record.Mix.Blend(nil, m.Game.Precision, e.Record.Used, m.History.Frame), e.Record.Used
	case e.Hitscan:
		return m.scratch.shot.Bodies, e.Record.Used
	case e.Record == nil || claimed:
		var scene ballistics.Scene
		m.fillPresent(&scene)
		return scene.Bodies, present
	case m.interpolated.has(at):
		return m.interpolated.at(at).Bodies, m.History.ViewAt(at, m.Game.MaxSpan())
	}
	return m.scratch.live.Bodies, present
}

// Riding returns the prop that the unit stood on, or 0.
func (s *Stance) Riding() sim.PropID { return s.riding }
