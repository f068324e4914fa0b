package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

const (
	// maxNearMiss is the most metres by which a bullet is said to have missed a body.
	// Further off, it was probably not meant for it.
	maxNearMiss = 3
	// minMentionedTurn is the least turn in degrees that is worth a mention.
	minMentionedTurn = 0.05
)

// Sentence tells the verdict to a person, as in "Missed player 7's head by 3 cm;
// rewound 142 ms; spread moved the shot 0.4°." Its wording may change, so a program
// should read the fields. game is that of the verdict's room.
func (v *Verdict) Sentence(game *message.Game) string {
	s := sentence{v, game}
	var clauses []string
	switch result := v.Result(); {
	case v.Claim != nil:
		clauses = []string{s.claim(), s.opinion()}
	case result == Refused:
		clauses = []string{"Refused: " + s.refusal()}
	case v.Refusal.Refused():
		clauses = []string{"Left to its claims, though the server would have refused it: " + s.refusal()}
	case len(v.Bullets) == 0:
		clauses = []string{"Left to its claims, and not traced"}
	case result == Deferred:
		clauses = append([]string{"Left to its claims; the server's own trace " + s.outcome() + s.keptCourse()}, s.causes()...)
	default:
		outcome := s.outcome()
		clauses = append([]string{strings.ToUpper(outcome[:1]) + outcome[1:]}, s.causes()...)
	}
	if v.Claim == nil {
		clauses = append(clauses, s.allowance()...)
	}
	if v.Stalled && v.Refusal != weapons.Stalled && v.Clamp != history.ClampedStall {
		clauses = append(clauses, "the server had just stalled")
	}
	return strings.Join(slices.DeleteFunc(clauses, func(clause string) bool { return clause == "" }), "; ") + "."
}

// String returns what a sentence calls the player.
func (p Player) String() string {
	if p.ID == "" {
		return fmt.Sprint(cmp.Or(p.Name, "body"), " ", p.Body)
	}
	return p.Name
}

// sentence has what it takes to word a verdict. Its methods return clauses.
type sentence struct {
	*Verdict
	game *message.Game
}

func (s sentence) spec() *weapons.Spec { return &s.game.Weapons[s.Weapon] }

// outcome says what the shot did.
func (s sentence) outcome() string {
	switch {
	case s.spec().IsMelee():
		return s.swing()
	case s.spec().Beam && s.Result() != Deferred: // whose sentence has a subject already
		return "the beam " + s.flight()
	}
	return s.flight()
}

// flight says what the bullets did.
func (s sentence) flight() string {
	target := &s.Target
	b := &s.Bullets[s.Target.Bullet]
	place := s.place(target.Player, target.Kind, target.Hitbox)
	wounds := s.wounds()
	switch {
	case wounds != "" && target.Relation == Met:
		return listOf([]string{s.bounces(b), wounds + s.pellets()}, ", and ")
	case wounds != "" && target.Relation == Unreached:
		return s.unreached(b) + ", and its blast " + wounds
	case wounds != "":
		return s.ending(b, "its blast "+wounds)
	case target.Relation == Unreached:
		return s.unreached(b)
	case target.Relation == Shielded:
		stop := fmt.Sprintf("%s, %s short of %s", s.stop(b), length(target.Gap), place)
		return listOf(append(s.course(b), stop), ", and ")
	case target.Relation == Passed && b.WentOff(s.spec()) && target.Time == b.Landed:
		return fmt.Sprintf("%s, %s from %v, %s", s.ending(b), length(target.Gap), target.Player, s.unblasted())
	case target.Relation == Passed && target.intended() && s.bounces(b) == "":
		return fmt.Sprintf("missed %s by %s%s", place, length(target.Gap), s.through(s.before(b)))
	case b.Met == weapons.Launched && (target.Ended.Cause == NotEnded || target.Ended.Cause == RoundEnded):
		return s.ending(b)
	case target.Relation == Passed && target.Ended.Cause != NotEnded && !target.Extrapolated:
		const format = "was %s from %v, and not on course to hit, when %s; %s"
		return fmt.Sprintf(format, length(target.Gap), target.Player, s.stintEnd(), s.laterEnding(b))
	case target.Relation == Passed:
		return s.ending(b, fmt.Sprintf("came no nearer to %s than %s from %v", s.sought(), length(target.Gap), target.Player))
	}
	return s.ending(b)
}

// sought says what sort of body the shot is for.
func (s sentence) sought() string {
	if s.spec().Heals() {
		return "a body"
	}
	return "an enemy"
}

// unblasted says why a blast did nothing to the target.
func (s sentence) unblasted() string {
	if radius := s.spec().Splash.Radius; s.Target.Gap >= radius {
		return "who was beyond its blast of " + length(radius)
	}
	return "who was shielded from its blast"
}

// unreached says what became of a target before a projectile could arrive, and of the projectile.
func (s sentence) unreached(b *Bullet) string {
	target := &s.Target
	switch early := s.Launched - target.Ended.Time; {
	case target.Ended.Cause == RoundEnded:
		return fmt.Sprintf("was still flying, %s from %v, when its round ended", length(target.Gap), target.Player)
	case early > 0:
		const format = "was fired %.0f ms after %s, %s away; %s"
		return fmt.Sprintf(format, milliseconds(s.game, early), s.stintEnd(), length(target.Gap), s.laterEnding(b))
	}
	flown := milliseconds(s.game, max(target.Time-s.Launched, 0))
	const format = "was still %s from its target when %s, %.0f ms into the flight; %s"
	return fmt.Sprintf(format, length(target.Gap), s.stintEnd(), flown, s.laterEnding(b))
}

// laterEnding says how a projectile ended after its target was gone.
func (s sentence) laterEnding(b *Bullet) string {
	if b.Met == weapons.Launched {
		return "it " + s.ending(b)
	}
	return "it then " + s.ending(b)
}

// stintEnd says how the target's stint ended, as in "Ada died".
func (s sentence) stintEnd() string {
	if s.Target.KilledByClaim {
		return "this shot's claim killed " + s.Target.String()
	}
	return s.Target.String() + " " + map[Cause]string{
		Died:       "died",
		Left:       "left the room",
		Removed:    "was removed",
		Respawned:  "respawned",
		Teleported: "teleported",
	}[s.Target.Ended.Cause]
}

// keptCourse says so if the server has tested a body after its stint ended.
func (s sentence) keptCourse() string {
	// A claim that kills and is confirmed leaves nothing to explain.
	routine := s.Claim != nil && s.Claim.Opinion == Confirmed && s.Target.KilledByClaim
	if !s.Target.Extrapolated || routine {
		return ""
	}
	return fmt.Sprintf(" (%s before the server's copy of the projectile arrived, so the body is taken to have kept its course)", s.stintEnd())
}

func (s sentence) wounds() string {
	var told []string
	for _, w := range s.Wounds {
		place := s.place(w.Victim, w.Kind, w.Hitbox)
		through := s.through(s.approach(w.Victim.Body))
		if s.spec().Heals() && w.Result == weapons.Spared && w.Worth == 0 {
			told = append(told, fmt.Sprintf("met %v, whom it does not heal%s", w.Victim, through))
		} else {
			told = append(told, woundText(w, place, through))
		}
	}
	return strings.Join(told, ", and ")
}

// woundText says what was done to a place. through is what the bullet went through to get there.
func woundText(w Wound, place, through string) string {
	switch {
	case w.Result == weapons.Gone:
		return fmt.Sprintf("met %s in a life that was over, or before a teleport%s", place, through)
	case w.Healed > 0:
		return fmt.Sprintf("healed %v by %d%s", w.Victim, w.Healed, through)
	case w.Mending:
		return fmt.Sprintf("met %v, and gave no health%s", w.Victim, through)
	case w.Result == weapons.Spared:
		return fmt.Sprintf("met %s, which the rules spared%s", place, through)
	case w.Damage >= weapons.Fatal:
		return fmt.Sprintf("hit %s fatally%s", place, through)
	case w.Fatal:
		return fmt.Sprintf("hit %s for %d%s%s, a kill", place, w.Damage, armourShare(w), through)
	}
	return fmt.Sprintf("hit %s for %d%s%s", place, w.Damage, armourShare(w), through)
}

func armourShare(w Wound) string {
	if w.Absorbed == 0 {
		return ""
	}
	return fmt.Sprintf(" (armour absorbed %d)", w.Absorbed)
}

func (s sentence) entityWounds() string {
	const most = 3 // that are named

	var told []string
	for _, w := range s.EntityWounds[:min(len(s.EntityWounds), most)] {
		if name := s.game.Entities[w.Kind].Name; w.Broken {
			told = append(told, "broke the "+name)
		} else {
			told = append(told, fmt.Sprintf("did %d to the %s", w.Damage, name))
		}
	}
	if more := len(s.EntityWounds) - most; more > 0 {
		told = append(told, fmt.Sprintf("damaged %d more", more))
	}
	return strings.Join(told, ", and ")
}

func (s sentence) pellets() string {
	if len(s.Bullets) == 1 {
		return ""
	}
	met := 0
	for _, b := range s.Bullets {
		if b.Met == weapons.Hit {
			met++
		}
	}
	return fmt.Sprintf(", with %d of %d pellets", met, len(s.Bullets))
}

// causes says what, besides the aim, decided where the bullets went and what they met.
func (s sentence) causes() []string {
	clauses := []string{s.unseen(), s.onward(&s.Bullets[s.Target.Bullet]), s.entityWounds(), s.rewind()}
	if s.Slowed {
		clauses = append(clauses, "the game's turn rate held the gun back")
	}
	if s.Jammed {
		return append(clauses, "the muzzle was blocked")
	}
	if degrees := s.Recoil.Degrees(); degrees >= minMentionedTurn {
		clauses = append(clauses, fmt.Sprintf("recoil turned the gun %.1f°", degrees))
	}
	return append(clauses, s.spreadClause())
}

func (s sentence) rewind() string {
	atPresent := s.Rewind == 0 && s.Clamp == history.Unclamped
	uncompensated := !s.game.Weapons[s.Weapon].Hitscan() && s.Launched > s.Used.Time()+sim.OneTick
	if atPresent || uncompensated {
		return "not rewound"
	}
	rewound := fmt.Sprintf("rewound %.0f ms", milliseconds(s.game, s.Rewind))
	if s.FarRewind > 0 {
		rewound += fmt.Sprintf(" (%.0f of them because the target was sent less often)", milliseconds(s.game, s.FarRewind))
	}
	if s.Clamp == history.Unclamped {
		return rewound
	}
	asked := "to the future that was"
	if back := s.Rewind + s.Used.Time() - s.Asked.Time(); back >= 0 {
		asked = fmt.Sprintf("the %.0f ms", milliseconds(s.game, back))
	}
	return fmt.Sprintf("%s and not %s asked for, %s", rewound, asked, map[history.Clamp]string{
		history.ClampedFuture:    "as the client cannot have had that view yet",
		history.ClampedUnsent:    "as the view names a snapshot that was not sent",
		history.ClampedSpan:      "as the view bridges too long a gap",
		history.ClampedBackwards: "as the client had already shown a later view",
		history.ClampedLag:       "which is more than this client's lag explains",
		history.ClampedRewind:    "which is beyond the game's limit",
		history.ClampedStall:     "as the server had stalled",
	}[s.Clamp])
}

func (s sentence) refusal() string {
	return cmp.Or(map[weapons.Result]string{
		weapons.TooFast:   "it came sooner than the weapon can fire",
		weapons.Empty:     "the magazine was empty",
		weapons.Reloading: "the weapon was being reloaded",
		weapons.Dead:      "the shooter was already dead",
		weapons.Stale:     "the life or round that it was fired in was over",
		weapons.TooLate:   "it reached the server too long after it was fired",
		weapons.TooEarly:  "it was too far ahead of the server's clock, or behind too many other shots",
		weapons.Uncounted: "its input had already arrived without it",
		weapons.Switching: "the weapon was not in hand, or not drawn yet",
		weapons.BadCamera: "the camera was out of bounds, or could not see what it aimed at",
		weapons.Crowded:   "too many projectiles were in flight",
		weapons.BadOrigin: "it came from where the shooter was not, or had no direction",
		weapons.NoWeapon:  "the shooter carries no such weapon",
		weapons.Disabled:  "the shooter was stunned, or in a state in which it cannot fire",
		weapons.Stalled:   "the server had stalled",
	}[s.Refusal], s.Refusal.String())
}

func (s sentence) claim() string {
	claimed := "a hit on no body that the room has"
	if target := &s.Target; target.Relation == Named {
		claimed = "a hit on " + s.place(target.Player, target.Kind, target.Hitbox)
	}
	switch outcome := s.Claim.Outcome; {
	case outcome == message.Settled && s.Damage() == 0:
		return fmt.Sprintf("Claimed %s, which the rules spared", claimed)
	case outcome == message.Settled && s.Wounds[0].Fatal:
		return fmt.Sprintf("Claimed %s, which did %d, a kill", claimed, s.Damage())
	case outcome == message.Settled:
		return fmt.Sprintf("Claimed %s, which did %d", claimed, s.Damage())
	case outcome == message.TooFar && s.Target.Gap > 0:
		return fmt.Sprintf("Claimed %s, rejected: the target was %s from where the claim put it", claimed, length(s.Target.Gap))
	case outcome == message.NoShot && s.Refusal.Refused():
		return fmt.Sprintf("Claimed %s, rejected: its shot was refused, as %s", claimed, s.refusal())
	default:
		return fmt.Sprintf("Claimed %s, %s: %s", claimed, s.Result(), cmp.Or(map[message.Outcome]string{
			message.RoundOver:  "the shooter was in no running round",
			message.Incomplete: "it names no shot or no target",
			message.Overruled:  "the shot was the server's to judge",
			message.Repeated:   "that had been claimed already",
			message.TargetDead: "the target was dead or gone",
			message.TooFar:     "it does not say where the target was",
			message.NoShot:     "the server accepted no such shot in this round",
			message.OutOfRange: "the target was beyond the weapon's range",
			message.TooStrong:  "the weapon has no such blast",
		}[outcome], outcome.String()))
	}
}

func (s sentence) opinion() string {
	if s.Claim.Opinion == Unweighed && s.Target.Ended.Cause != NotEnded {
		return s.stintEnd() + " after the shot was aimed"
	}
	return map[Opinion]string{
		Confirmed:   "the server's own trace agrees",
		Overclaimed: "the server's own trace met a part that is worth less",
		Missed:      "the server's own trace missed by " + length(s.Claim.Miss),
		Baseless:    s.baseless(),
	}[s.Claim.Opinion] + s.keptCourse()
}

// baseless says what a claim lacks, unless its rejection has said so.
func (s sentence) baseless() string {
	switch {
	case s.Claim.Outcome == message.NoShot:
		return ""
	case s.Refusal.Refused() && s.Lenient:
		return "the server would have refused its shot, as " + s.refusal()
	case s.Refusal.Refused():
		return "its shot was refused, as " + s.refusal()
	case s.Weapon == UnknownWeapon:
		return "the server has no such shot"
	case int(s.Target.Bullet) >= s.game.Weapons[s.Weapon].Bullets():
		return "its shot has no such bullet"
	}
	return "the body was not there while the shot flew"
}

func (s sentence) place(p Player, kind, hitbox uint8) string {
	return possessive(p, ballistics.Part(s.game.Kinds, kind, hitbox))
}

func length(metres float64) string {
	switch {
	case metres < 0.00095:
		return "under 1 mm"
	case metres < 0.0095:
		return fmt.Sprintf("%.0f mm", 1000*metres)
	case metres < 0.995:
		return fmt.Sprintf("%.0f cm", 100*metres)
	case metres < 99.95:
		return fmt.Sprintf("%.1f m", metres)
	}
	return fmt.Sprintf("%.0f m", metres)
}

func milliseconds(game *message.Game, t sim.Time) float64 {
	return durationMS(game.TickRate.Duration(t))
}
