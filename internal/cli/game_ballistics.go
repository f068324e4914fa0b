package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
)

// weaponTraits is what `game check` says of a weapon that does more than stop on the first thing in its way.
type weaponTraits struct {
	Name   string   `json:"name"`
	Traits []string `json:"traits"`
}

func reportTraits(specs []weapons.Spec, l *level.Level) (all []weaponTraits, rows []row) {
	walls := penetrableSurfaces(l)
	for i := range specs {
		w := &specs[i]
		traits := slices.Concat(deliveryTraits(w), impactTraits(w, walls))
		if len(traits) > 0 {
			all = append(all, weaponTraits{Name: w.Name, Traits: traits})
			rows = append(rows, line("weapon", "%q: %s", w.Name, strings.Join(traits, "; ")))
		}
	}
	return all, rows
}

// penetrableSurfaces returns those of a level and its parts, one of each name.
func penetrableSurfaces(l *level.Level) (found []level.Surface) {
	all := slices.Clone(l.Surfaces())
	for _, part := range l.Parts() {
		all = append(all, part.Mesh.Surfaces()...)
	}
	for _, s := range all {
		if s.Penetration > 0 && !slices.ContainsFunc(found, func(other level.Surface) bool { return other.Name == s.Name }) {
			found = append(found, s)
		}
	}
	return found
}

func deliveryTraits(w *weapons.Spec) (traits []string) {
	switch p := &w.Projectile; {
	case w.IsMelee():
		traits = append(traits, fmt.Sprintf("swings through %v° within %v m", w.Melee.Arc, w.Range))
	case w.Beam:
		traits = append(traits, fmt.Sprintf("is a beam that acts every %v", w.Interval))
	case p.Bounces && w.MeetsBodies():
		traits = append(traits, fmt.Sprintf("bounces, and goes off at a body or after %v", p.Lifetime))
	case p.Bounces:
		traits = append(traits, fmt.Sprintf("bounces, passes through bodies, and goes off after %v", p.Lifetime))
	case p.Timed:
		traits = append(traits, fmt.Sprintf("goes off on what it meets, or after %v", p.Lifetime))
	}
	if w.NoAmmo {
		traits = append(traits, "needs no ammo")
	}
	return traits
}

func impactTraits(w *weapons.Spec, walls []level.Surface) (traits []string) {
	const mostListed = 4 // surfaces

	var through []string
	if factor := w.SurfacePenetration(); factor > 0 {
		for _, s := range walls[:min(len(walls), mostListed)] {
			through = append(through, fmt.Sprintf("%.3g m of %q", factor*s.Penetration, s.Name))
		}
		if len(walls) > mostListed {
			through = append(through, fmt.Sprintf("some of %d more surfaces", len(walls)-mostListed))
		}
	}
	if w.Penetration.Bodies > 0 {
		through = append(through, fmt.Sprintf("%v m of bodies", w.Penetration.Bodies))
	}
	if len(through) > 0 {
		traits = append(traits, "goes through up to "+strings.Join(through, ", "))
	}
	if w.Penetration.Surfaces > 0 && len(walls) == 0 {
		traits = append(traits, "goes through no wall, since no surface of the level has a penetration")
	}
	if w.Heal > 0 {
		traits = append(traits, fmt.Sprintf("heals by %d", w.Heal))
	}
	if w.Splash.Heal > 0 {
		traits = append(traits, fmt.Sprintf("has a blast that heals by up to %d", w.Splash.Heal))
	}
	return traits
}
