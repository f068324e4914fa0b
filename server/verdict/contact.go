package verdict

import (
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// MaxContacts is the most that a verdict keeps. One with so many may lack some.
const MaxContacts = 2048

// Contact is a body exactly as a bullet or its blast met it. Frames have only rounded poses, so it
// takes these to resolve a projectile, or a shot at the present, again.
type Contact struct {
	history.Body
	Bullets uint32   // a bit for each that met it so
	Time    sim.Time // at which a projectile's step ended, or of a hitscan shot's view
	// Moved and SweptBy are as a [ballistics.Scene] has them.
	Moved, SweptBy geom.Vec3
}

// MetBy reports whether a bullet made the contact at a moment.
func (c *Contact) MetBy(bullet int, at sim.Time) bool {
	return c.Time == at && c.Bullets>>bullet&1 != 0
}

// KeepContacts keeps the bodies that a bullet has met in the scene of a moment. A blended shot needs none.
func (rec *Record) KeepContacts(bullet int, outcome *ballistics.Outcome, scene *ballistics.Scene, at sim.Time) {
	if rec.Blended {
		return
	}
	// Any body within a swing's reach may have decided on which ray it hit.
	for i := 0; i < len(scene.Bodies) && rec.Finder.Weapon != nil && rec.Finder.Weapon.IsMelee(); i++ {
		body := &scene.Bodies[i]
		if body.ID != rec.Shooter.Body && body.Pose.Pos.Dist(rec.Origin) < rec.Finder.Weapon.Range+rec.Finder.Tracer.Reach(body) {
			rec.keepContact(bullet, scene, body.ID, at)
		}
	}
	for i := range outcome.Hits {
		if hit := &outcome.Hits[i]; hit.Hurts() || hit.Heal > 0 {
			rec.keepContact(bullet, scene, hit.Body.ID, at)
		}
	}
}

func (rec *Record) keepContact(bullet int, scene *ballistics.Scene, id sim.BodyID, at sim.Time) {
	index := scene.Find(id)
	contact := Contact{Body: scene.Bodies[index], Bullets: 1 << bullet, Time: at}
	contact.Moved, contact.SweptBy = scene.Motion(index)
	same := slices.IndexFunc(rec.Contacts, func(c Contact) bool {
		c.Bullets = contact.Bullets
		return c == contact
	})
	switch {
	case same >= 0:
		rec.Contacts[same].Bullets |= contact.Bullets
	case len(rec.Contacts) < MaxContacts:
		rec.Contacts = append(rec.Contacts, contact)
	}
}
