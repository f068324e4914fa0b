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

// choosingRows is as how many rows of frames the choice of what a killcam shows is counted.
const choosingRows = 512

// Draft is a killcam that is being made, in steps. It reads the recorder's frames, so it is of no use after [MaxWait].
type Draft struct {
	// Length is how much it replays, up to the fatal shot.
	Length sim.Time

	recorder *Recorder
	kill     *Kill
	limit    sim.Tick            // of its length
	writer   *wire.KillcamWriter // nil until what it shows has been chosen
}

// Draft begins a kill's killcam.
func (r *Recorder) Draft(k *Kill) *Draft { return &Draft{recorder: r, kill: k, limit: r.length} }

// Step does as much work as writing some rows of frames takes. Once it is done it returns the killcam's bytes, by what the victim
// may know, or nil if there is none. One that turns out too large is begun again, at half the length.
func (d *Draft) Step(victim *match.Player, rows int) (encoded []byte, done bool) {
	if d.writer == nil {
		b := builder{Recorder: d.recorder, kill: d.kill, Killcam: d.kill.Killcam}
		b.addMoments(d.limit)
		if len(b.Moments) == 0 {
			return nil, true
		}
		b.chooseBodies(victim.Relevance.Withheld())
		b.addFrames(b.addFarBodies())
		b.filterFatal()
		b.addShots()
		d.Length = b.Fatal.Time - b.Moments[0].Tick.Time()
		d.writer = wire.NewKillcamWriter(nil, &b.Killcam)
		d.writer.Load = d.recorder.frames.Load
		rows -= choosingRows
	}
	encoded = d.writer.Write(rows)
	if len(encoded) > wire.MaxKillcamBytes {
		d.limit /= 2
		d.writer = nil
		return nil, false
	}
	return encoded, encoded != nil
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
	b.Moments = make([]wire.KillcamMoment, 0, length/b.stride+1)
	for tick := b.last; tick >= b.earliest; tick -= every {
		if _, kept := b.frames.Present(tick); !kept {
			break
		}
		if b.hiddenAt(tick, b.Victim).Has(b.Killer) {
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
	for i := range b.Moments {
		moment := &b.Moments[i]
		at := moment.Tick.Time()
		moment.View = at - b.caughtUp(moment.Tick, at-moment.View, lagAtEnd)
		latest = max(latest, moment.View) // a view never runs backwards
		moment.View = min(latest, b.Fatal.View.Time(), at)
	}
}

// caughtUp returns how far in the past something is shown in a tick, from how far the killer drew it and how far the fatal moment has it.
func (b *builder) caughtUp(tick sim.Tick, drawn, atEnd sim.Time) sim.Time {
	left := b.Fatal.Time - tick.Time()
	catchUp := b.match.Rate().Time(catchUpTime)
	if !b.kill.catchUp || left >= catchUp {
		return drawn
	}
	return atEnd + (drawn-atEnd)*left/catchUp
}

// addFarBodies says in each moment which bodies the killer drew before its view. It returns the earliest time that any body is drawn at.
func (b *builder) addFarBodies() (earliest sim.Time) {
	earliest = b.Moments[0].View
	shown := b.others.Or(sim.SetOf(b.Victim))
	far := make([]wire.FarBody, 0, MaxBodies)
	for i := range b.Moments {
		moment := &b.Moments[i]
		mixes, players, _ := b.mixes.Get(moment.Tick)
		if !players.Has(b.Killer) {
			continue
		}
		mix := &mixes[b.Killer]
		seen := moment.Tick.Time() - b.seatAt(moment.Tick, b.Killer).lag
		view := history.View{From: seen.Tick(), To: seen.Tick() + 1, Fraction: sim.Fraction(seen)}
		first := len(far)
		for id := range mix.Bodies().And(shown).All() {
			var atEnd sim.Time
			if id == b.Victim {
				atEnd = b.kill.victimDelay
			}
			if delay := b.caughtUp(moment.Tick, mix.Delay(id, view), atEnd); delay > 0 {
				far = append(far, wire.FarBody{ID: id, Delay: delay})
				earliest = min(earliest, moment.View-delay)
			}
		}
		moment.Far = far[first:]
	}
	return earliest
}

// drawnAt returns the bodies, besides the killer and the victim, that a published tick may show.
func (b *builder) drawnAt(tick sim.Tick, present sim.BodySet) sim.BodySet {
	return present.Without(b.seatAt(tick, b.Killer).withheld).Without(b.hiddenAt(tick, b.Victim)).Without(sim.SetOf(b.Killer, b.Victim))
}

// chooseBodies picks the others: those that the killer drew and that came nearest to it, of those that are not withheld from the victim.
func (b *builder) chooseBodies(withheld sim.BodySet) {
	var nearest [sim.MaxBodies]float64
	var candidates []sim.BodyID
	var found sim.BodySet
	var frame history.Frame
	const coarser = 4 // than the frames, since the choice need not be exact
	for i := len(b.Moments) - 1; i >= 0; i -= coarser {
		frame.Tick = b.Moments[i].Tick
		present, _ := b.frames.Present(frame.Tick)
		frame.Present = b.drawnAt(frame.Tick, present).Without(withheld)
		b.frames.Load(&frame)
		for id := range frame.Present.All() {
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

// addFrames adds the frames from a time on, without their samples.
func (b *builder) addFrames(from sim.Time) {
	first := b.Moments[0]
	b.Frames = make([]history.Frame, 0, (b.last-from.Tick())/b.stride+2)
	for tick := b.last; tick > from.Tick()-b.stride && len(b.Frames) < wire.MaxKillcamFrames; tick -= b.stride {
		present, kept := b.frames.Present(tick)
		if !kept {
			break
		}
		shown := b.drawnAt(tick, present).And(b.others)
		shown.Put(b.Victim, true)
		shown.Put(b.Killer, tick >= first.Tick)
		b.Frames = append(b.Frames, history.Frame{Tick: tick, Present: present.And(shown)})
	}
	slices.Reverse(b.Frames)
}

// filterFatal leaves in the fatal moment only the bodies that are shown. It adds the dead, which projectiles are not tested against.
func (b *builder) filterFatal() {
	every := b.match.Game.PublishEvery
	seen := min(b.Fatal.View.From/every*every, b.last)
	shown := b.drawnAt(seen, b.others).Or(sim.SetOf(b.Killer, b.Victim))
	b.Fatal.Bodies = slices.DeleteFunc(slices.Clone(b.Fatal.Bodies), func(body history.Body) bool { return !shown.Has(body.ID) })

	present, _ := b.frames.Present(seen)
	frame := history.Frame{Tick: seen, Present: present.And(shown)}
	b.frames.Load(&frame)
	for id := range frame.Present.All() {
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
		if note.tick+b.longestShot < start {
			break
		}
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
			_, kept := b.frames.Present(published)
			include = include && kept && b.drawnAt(published, b.others).Has(note.shooter)
		}
		if include && note.met.And(b.hiddenAt(published, b.Victim)) == (sim.BodySet{}) {
			b.Shots = append(b.Shots, event)
		}
	}
	slices.Reverse(b.Shots)
}
