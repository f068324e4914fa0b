// Package verdict says what became of a shot or a claim, and why: as a record with
// its evidence, as a sentence, and as figures for each player.
//
// Lengths are metres. Indexes of weapons, kinds, hitboxes and cover are into the
// room's [message.Game].
package verdict

import (
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// Verdict is the record of one shot, given when its last bullet has ended, or of
// one claim. A claim's repeats the request, view and line of the shot that it names.
type Verdict struct {
	Number  int64    // counts the room's verdicts from 1, in the order in which they are given
	Tick    sim.Tick // in which the shot was judged or the claim decided
	Shooter Player
	Shot    int64 // as its client numbered it
	Held    bool  // fired by the held button: Shot is then the server's count of those
	Weapon  uint8 // or UnknownWeapon
	Judge   message.Judge
	RTT     time.Duration

	// BeamStart is, for a beam, the Fired of the first shot since its trigger was pulled. It is 0 for any other weapon.
	BeamStart sim.Time

	// Refusal is why the shot was not fired, if its Refused method says so.
	Refusal weapons.Result
	// Lenient says that the shot's claims count whatever its Refusal, as they do in a
	// legacy room that is not strict.
	Lenient bool
	// Stalled says that the server had just stalled, so that the shot or claim says nothing
	// of its shooter. It counts in no figures.
	Stalled bool

	Fired       sim.Time     // when the trigger was pulled
	Asked, Used history.View // Used is zero if the shot was refused before its view was bounded
	Clamp       history.Clamp
	Rewind      sim.Time    // from the tick that judged the shot back to Used, plus FarRewind
	Riding      sim.PropID  // the prop under the shooter, which is not rewound
	Enclosing   sim.PropSet // the props that had shut on the shooter, which do not stop its shot

	// Allowance is what the shot was granted for a bad link.
	Allowance Allowance

	// Mix is the bodies that its shooter drew further back than Used, because they were sent less often.
	Mix history.Mix
	// FarRewind is how much further back the target was tested for that.
	FarRewind sim.Time
	// Displaced is the far bodies that a compensated projectile came near, and met as they were drawn in that step.
	Displaced sim.BodySet

	Camera geom.Vec3  // where the shooter looked from
	Aim    geom.Aim   // and along what
	AimGap geom.Angle // how far that is from anywhere that its inputs had it aim in that tick
	Origin geom.Vec3
	Line   geom.Aim     // the way that the gun pointed, recoil included
	Recoil geom.Angle   // by which it was turned
	Cone   weapons.Cone // that its bullets fell in around Line; zero for a refusal
	Slowed bool         // the game's turn rate kept the gun from reaching Aim
	Jammed bool         // something was between the eye and the muzzle

	// Bullets has none for a refusal, a claim, or a legacy shot under the client judge.
	Bullets      []Bullet
	Launched     sim.Time // at which its projectiles were at Origin
	Wounds       []Wound
	EntityWounds []EntityWound
	Target       Target

	// Bodies are poses that were tested. If Blended, they are all the published
	// poses at Used, by Mix. Otherwise no two frames give them, and they are only those of
	// the target and of the bodies that a bullet met.
	Bodies  []history.Body
	Blended bool
	// Contacts are the bodies that its bullets and blasts met, unless it is Blended.
	Contacts []Contact
	// Entities are those that its bullets met, as they were just before. They have every
	// field, whoever may see it.
	Entities []sim.Entity

	Claim *Claim // nil for a shot
}

// UnknownWeapon is the Weapon of a verdict that names none of the game's.
const UnknownWeapon = 255

// Player is someone in a verdict.
type Player struct {
	Body sim.BodyID `json:"body"`
	ID   string     `json:"id"`   // as the admin routes have it; empty for a body of the server's
	Name string     `json:"name"` // of a body of the server's, that of its kind
	Team sim.Team   `json:"team"`
}

// Bullet is one bullet of a shot, from its true direction to its end.
type Bullet struct {
	Aim      geom.Aim  // spread included
	Velocity geom.Vec3 // of a projectile at its launch, in m/s

	// Met is Miss, Wall or Hit, or Launched if its round ended while it flew.
	Met        weapons.Result
	Cover      uint8        // for Wall: the index of the piece plus one, or 0 for the level
	Entity     sim.EntityID // for Wall: the entity that it met, if it met one
	EntityKind uint8
	Body       sim.BodyID // for Hit, and otherwise sim.Nobody
	Hitbox     uint8      // for Hit
	Distance   float64
	End        geom.Vec3
	Landed     sim.Time // when a projectile ended

	// Segments is its whole way, with what it went through and bounced off, and last where it ended. The fields
	// above are then about the first body that it met, if it met any. It is empty for a bullet that
	// simply ended on the first thing in its way, of which those fields say all.
	Segments []weapons.Segment
}

// Wound is what a shot or a claim did to one body.
type Wound struct {
	Victim Player
	Kind   uint8
	Hitbox uint8 // that took the most; weapons.NoHitbox for the body as a whole
	// Result is Hit, Gone or Spared, or Deferred for damage that the server worked
	// out and left to claims.
	Result   weapons.Result
	Damage   int  // armour's share included
	Absorbed int  // by armour
	Healed   int  // the health that it gave, in place of damage
	Mending  bool // it came to heal, whether or not the body had a use for that
	Fatal    bool
	Own      bool // the victim is the shooter, and not one who has since got its body's id
	Unseen   bool // the victim was withheld from the shooter, which therefore could not see it

	// Worth is what the weapon's damage or healing came to, whatever the Result: [weapons.Fatal] for a lethal
	// blast. Adjusted says that the rules changed that. A recording of format 1 has neither.
	Worth    int
	Adjusted bool
}

// EntityWound is the damage that a shot did to one entity.
type EntityWound struct {
	Entity sim.EntityID
	Kind   uint8
	Damage int
	Broken bool

	// Worth and Adjusted are as in a [Wound]. Damage is never more than the health that was left.
	Worth    int
	Adjusted bool
}

// Prop returns the cover or the entity that the bullet ended in, or 0.
func (b *Bullet) Prop() sim.PropID {
	if b.Entity != sim.NoEntity {
		return b.Entity.Prop()
	}
	return sim.PropID(b.Cover)
}

// Target is the one body that a verdict is about.
type Target struct {
	Relation Relation
	Player
	Kind   uint8
	Hitbox uint8    // weapons.NoHitbox for the body as a whole
	Bullet uint8    // that met it or came nearest
	Gap    float64  // by which that missed the hitbox; for Shielded, how far short it ended; for Named and Unreached, see there
	Time   sim.Time // of its pose in Bodies

	// Ended is set if the body's stint ended before a projectile, or its claim, could arrive.
	Ended StintEnd
	// Extrapolated says that the server tested a claimed body after that, as if it had kept its course.
	Extrapolated bool
	// KilledByClaim says that what ended the stint was a claim of this very shot.
	KilledByClaim bool
}

// StintEnd is why and when a body stopped being where shots could meet it.
type StintEnd struct {
	Cause Cause
	Time  sim.Time
}

// Cause is why a stint ended.
type Cause uint8

// The causes. Their values are stored in recordings.
const (
	NotEnded Cause = iota
	Died
	Left      // its player left the room
	Removed   // by the rules
	Respawned // while it lived
	Teleported
	RoundEnded // the stint may go on, but no projectile does
)

func (c Cause) String() string {
	return [...]string{"", "died", "left", "removed", "respawned", "teleported", "round_ended"}[c]
}

// Relation is why a body is a verdict's Target.
type Relation uint8

// The relations. Their values are stored in recordings.
const (
	NoTarget Relation = iota
	Met               // a bullet ended in it
	Passed            // of those that are no allies, a bullet came nearest to it
	Shielded          // it is no ally, and was in a bullet's line, behind the level or cover
	Named             // by a claim: Gap is then from the claim's position to the body's present one
	// Unreached is a body that is no ally, and whose stint ended while a projectile was headed
	// for it. Gap is then how far from it the projectile still was.
	Unreached
)

func (r Relation) String() string {
	return [...]string{"none", "met", "passed", "shielded", "named", "unreached"}[r]
}

// Claim is the part of a verdict that only a claim has.
type Claim struct {
	Outcome message.Outcome
	Pos     geom.Vec3 // where it put its target or its blast; zero if it did not say
	Opinion Opinion
	Miss    float64 // for Missed: by how much
}

// Opinion is what the shadow judge made of a claim.
type Opinion uint8

// The opinions. Their values are stored in recordings.
const (
	Unweighed   Opinion = iota // under another judge, or repeated, or moot
	Confirmed                  // the server's bullet hurt the same body
	Overclaimed                // it did, in a part that is worth less
	Missed                     // it did not
	Baseless                   // the server accepted no such shot, or the body was not there
)

func (o Opinion) String() string {
	return [...]string{"unweighed", "confirmed", "overclaimed", "missed", "baseless"}[o]
}

// TargetBody returns the target as it was tested, or nil if it has no pose.
func (v *Verdict) TargetBody() *history.Body {
	for i := range v.Bodies {
		if v.Target.Relation != NoTarget && v.Bodies[i].ID == v.Target.Body {
			return &v.Bodies[i]
		}
	}
	return nil
}

// Set makes v a copy of another verdict that shares no memory with it. It uses v's
// own memory again, so a hook can keep verdicts without allocating.
func (v *Verdict) Set(other *Verdict) {
	was := *v
	*v = *other
	v.Bullets = was.Bullets[:0]
	for i := range other.Bullets {
		v.AddBullet(other.Bullets[i])
	}
	v.Wounds = append(was.Wounds[:0], v.Wounds...)
	v.EntityWounds = append(was.EntityWounds[:0], v.EntityWounds...)
	v.Entities = append(was.Entities[:0], v.Entities...)
	v.Bodies = append(was.Bodies[:0], v.Bodies...)
	v.Contacts = append(was.Contacts[:0], v.Contacts...)
	if other.Claim != nil {
		v.Claim = was.Claim
		if v.Claim == nil {
			v.Claim = new(Claim)
		}
		*v.Claim = *other.Claim
	}
}

// AddBullet appends a copy of a bullet that shares no memory with it. It uses the memory of an earlier bullet's segments again.
func (v *Verdict) AddBullet(b Bullet) {
	var spare []weapons.Segment
	if n := len(v.Bullets); n < cap(v.Bullets) {
		spare = v.Bullets[:n+1][n].Segments[:0]
	}
	b.Segments = append(spare, b.Segments...)
	v.Bullets = append(v.Bullets, b)
}
