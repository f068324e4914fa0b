package cli

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// handlingReport is what `game check` says of stances, sights and bloom: the names of the bodies or weapons that have each.
type handlingReport struct {
	Prone  []string `json:"prone,omitempty"`
	Lean   []string `json:"lean,omitempty"`
	Sights []string `json:"sights,omitempty"`
	Bloom  []string `json:"bloom,omitempty"`
}

func reportHandling(g *message.Game) (r handlingReport) {
	aimsAnyWeapon := false
	for i := range g.Kinds {
		kind := &g.Kinds[i]
		if kind.GoesProne() {
			r.Prone = append(r.Prone, kind.Name)
		}
		if kind.Shape.LeanReach > 0 {
			r.Lean = append(r.Lean, kind.Name)
		}
		if sights := kind.SightsIndex(); sights >= 0 && kind.States[sights].Sights == sim.AnyWeapon {
			aimsAnyWeapon = true
		}
	}
	for i := range g.Weapons {
		weapon := &g.Weapons[i]
		if weapon.Sights.Own || aimsAnyWeapon && !weapon.Sights.None {
			r.Sights = append(r.Sights, weapon.Name)
		}
		if weapon.Bloom != (weapons.Bloom{}) {
			r.Bloom = append(r.Bloom, weapon.Name)
		}
	}
	return r
}

func (r *handlingReport) handlingRows() (rows []row) {
	add := func(label string, names []string) {
		if len(names) > 0 {
			rows = append(rows, line(label, "%q", names))
		}
	}
	add("prone", r.Prone)
	add("lean", r.Lean)
	add("sights", r.Sights)
	add("bloom", r.Bloom)
	return rows
}
