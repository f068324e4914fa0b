package killcam

import (
	"cmp"
	"slices"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/wire"
)

const (
	// MaxBodies is how many bodies a killcam shows: the killer, the victim, and those nearest to the killer.
	MaxBodies = 16
	// maxFrameRate is how many frames a second it has at most.
	maxFrameRate = 32
	// catchUpTime is over how long the view moves up to the moment at which a projectile met the victim.
	catchUpTime = 300 * time.Millisecond
)

// Build returns the bytes of a kill's killcam, by what its victim may know now, or nil if there is none.
// One that would be too large is shortened.
func (r *Recorder) Build(k *Kill, victim *match.Player) []byte {
	if victim.Relevance.Hidden.Has(k.Killer) {
		return nil
	}
	for length := r.length; length > 0; length /= 2 {
		b := builder{Recorder: r, kill: k, Killcam: k.Killcam}
		b.addMoments(length)
		if len(b.Moments) == 0 {
			return nil
		}
		b.chooseBodies(victim.Relevance.Withheld())
		b.addFrames()
		b.filterFatal()
		b.addShots()
		if encoded := wire.AppendKillcam(nil, &b.Killcam); len(encoded) <= wire.MaxKillcamBytes {
			return encoded
		}
	}
	return nil
}

// builder makes one killcam.
type builder struct {
	*Recorder
	wire.Killcam
	kill *Kill

	last, stride sim.Tick    // of its frames
	earliest     sim.Tick    // from which anything of the killer's may be shown
	others       sim.BodySet // the bodies that it shows besides the killer and the victim
}

// addMoments goes back from the kill for as long as the killer lived, and the rules did not hide it from the victim.
func (b *builder) addMoments(length sim.Tick) {
	m := b.match
	every := m.Game.PublishEvery
	b.stride = every * ((sim.Tick(m.Rate())/every + maxFrameRate - 1) / maxFrameRate)
	// The frame of the kill's own tick comes after the kill, and the rules may have moved the killer by then.
	b.last = (b.Tick - 1) / every * every
	end := b.Fatal.Time

	b.earliest = b.kill.born + 1
	for tick := b.last; tick >= b.earliest; tick -= every {
		if _, kept := b.frames.Get(tick); !kept {
			break
		}
		if b.seatAt(tick, b.Victim).hidden.Has(b.Killer) {
			b.earliest = tick + 1
			break
		}
		if (b.last-tick)%b.stride != 0 || tick.Time() >= end || tick < end.Tick()-length {
			continue
		}
		drawn := b.seatAt(tick, b.Killer)
		b.Moments = append(b.Moments, wire.KillcamMoment{Tick: tick, View: tick.Time() - drawn.lag, Riding: drawn.riding})
	}
	slices.Reverse(b.Moments)

	var latest sim.Time
	lagAtEnd := end - b.Fatal.View.Time()
	catchUp := m.Rate().Time(catchUpTime)
	for i := range b.Moments {
		moment := &b.Moments[i]
		at := moment.Tick.Time()
		if left := end - at; b.kill.catchUp && left < catchUp {
			moment.View = at - (lagAtEnd + (at-moment.View-lagAtEnd)*left/catchUp)
		}
		latest = max(latest, moment.View) // a view never runs backwards
		moment.View = min(latest, b.Fatal.View.Time(), at)
	}
}

// drawnAt returns the bodies, besides the killer and the victim, that a published tick may show.
func (b *builder) drawnAt(tick sim.Tick, present sim.BodySet) sim.BodySet {
	return present.Without(b.seatAt(tick, b.Killer).withheld).Without(b.seatAt(tick, b.Victim).hidden).Without(sim.SetOf(b.Killer, b.Victim))
}

// chooseBodies picks the others: those that the killer drew and that came nearest to it, of those that are not withheld from the victim.
func (b *builder) chooseBodies(withheld sim.BodySet) {
	var nearest [sim.MaxBodies]float64
	var candidates []sim.BodyID
	var found sim.BodySet
	const coarser = 4 // than the frames, since the choice need not be exact
	for i := len(b.Moments) - 1; i >= 0; i -= coarser {
		frame, _ := b.frames.Get(b.Moments[i].Tick)
		for id := range b.drawnAt(frame.Tick, frame.Present).Without(withheld).All() {
			distance := b.position(&frame, id).Dist(b.Fatal.Eye)
			if !found.Has(id) {
				found.Put(id, true)
				candidates = append(candidates, id)
				nearest[id] = distance
			}
			nearest[id] = min(nearest[id], distance)
		}
	}
	slices.SortStableFunc(candidates, func(x, y sim.BodyID) int { return cmp.Compare(nearest[x], nearest[y]) })
	b.others = sim.SetOf(candidates[:min(len(candidates), MaxBodies-2)]...)
}

func (b *builder) position(frame *history.Frame, id sim.BodyID) geom.Vec3 {
	pos := frame.Samples[id].Pose.Pos
	return geom.Vec3{X: float64(pos[0]), Y: float64(pos[1]), Z: float64(pos[2])}.Scale(1 / float64(b.match.Game.Precision.PosSteps))
}

// addFrames adds the frames from the first view on.
func (b *builder) addFrames() {
	first := b.Moments[0]
	for tick := b.last; tick > first.View.Tick()-b.stride && len(b.Frames) < wire.MaxKillcamFrames; tick -= b.stride {
		frame, kept := b.frames.Get(tick)
		if !kept {
			break
		}
		shown := b.drawnAt(tick, frame.Present).And(b.others)
		shown.Put(b.Victim, true)
		shown.Put(b.Killer, tick >= first.Tick)
		frame.Present = frame.Present.And(shown)
		b.Frames = append(b.Frames, frame)
	}
	slices.Reverse(b.Frames)
}

// filterFatal leaves in the fatal moment only the bodies that are shown. It adds the dead, which projectiles are not tested against.
func (b *builder) filterFatal() {
	every := b.match.Game.PublishEvery
	seen := min(b.Fatal.View.From/every*every, b.last)
	shown := b.drawnAt(seen, b.others).Or(sim.SetOf(b.Killer, b.Victim))
	b.Fatal.Bodies = slices.DeleteFunc(slices.Clone(b.Fatal.Bodies), func(body history.Body) bool { return !shown.Has(body.ID) })

	frame, _ := b.frames.Get(seen)
	for id := range frame.Present.And(shown).All() {
		if sample := &frame.Samples[id]; findBody(b.Fatal.Bodies, id) == nil {
			b.Fatal.Bodies = append(b.Fatal.Bodies, history.Body{ID: id, Looks: sample.Looks, Pose: frame.Pose(id, b.match.Game.Precision)})
		}
	}
}

// addShots adds the latest shots of the bodies that are shown, but none that ended on a body that is not.
func (b *builder) addShots() {
	shown := b.others.Or(sim.SetOf(b.Killer, b.Victim))
	every := b.match.Game.PublishEvery
	start := b.Moments[0].Tick
	for i := b.shots.Len() - 1; i >= 0 && len(b.Shots) < wire.MaxKillcamShots; i-- {
		note, event := b.shots.At(i)
		if note.tick > b.Tick || note.until < start || !shown.Has(note.shooter) || note.met.Without(shown) != (sim.BodySet{}) {
			continue
		}
		include := note.tick <= b.Fatal.Time.Tick()+1
		published := min(note.tick/every*every, b.last)
		switch note.shooter {
		case b.Killer:
			include = note.tick >= b.earliest
		case b.Victim:
		default:
			_, kept := b.frames.Get(published)
			include = include && kept && b.drawnAt(published, b.others).Has(note.shooter)
		}
		if include && note.met.And(b.seatAt(published, b.Victim).hidden) == (sim.BodySet{}) {
			b.Shots = append(b.Shots, event)
		}
	}
	slices.Reverse(b.Shots)
}
