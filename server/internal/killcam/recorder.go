// Package killcam makes the replay that a victim gets of its death: the last seconds as the killer
// saw them, without what the victim may not know, and the verdict in a sentence.
package killcam

import (
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/internal/archive"
	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// MaxWait is for how long after a kill its killcam can still be made.
const MaxWait = 2 * time.Second

// The log of shots starts with the room for one seat, and may grow to have it for each seat of the room.
const (
	shotsPerSeat     = 128
	shotBytesPerSeat = 6 << 10
)

// Recorder keeps what killcams are made from. It belongs to the match's goroutine.
type Recorder struct {
	match  *match.Match
	length sim.Tick
	span   sim.Tick // that is kept

	frames archive.PackedFrames
	seats  archive.PackedRows
	hidden archive.Rows[sim.BodySet] // from each player by the rules, in the ticks in which any body was
	mixes  archive.Rows[history.Mix] // how each player drew its far bodies, in the ticks in which anyone had any
	shots  archive.Log[shot]
	lags   [match.MaxPlayers]sim.Time // of each player's last input that came in time

	longestShot sim.Tick // the most that any in the log has been in the air

	// Scratch space.
	drawn    []history.Mix // by id
	encoded  []byte
	props    ballistics.Props
	hitboxes []geom.Capsule
}

// seat is what one player was drawing in a tick, and what it was not sent.
type seat struct {
	lag      sim.Time
	riding   sim.PropID
	withheld sim.BodySet
}

// seatFields is how many fields a seat has in the archive.
const seatFields = 2 + len(sim.BodySet{})

func (s *seat) pack(fields []int64) {
	fields[0] = int64(s.lag)
	fields[1] = int64(s.riding)
	for i, word := range s.withheld {
		fields[2+i] = int64(word)
	}
}

func (s *seat) unpack(fields []int64) {
	s.lag = sim.Time(fields[0])
	s.riding = sim.PropID(fields[1])
	for i := range s.withheld {
		s.withheld[i] = uint64(fields[2+i])
	}
}

// shot describes an event in the log of shots.
type shot struct {
	tick    sim.Tick
	until   sim.Tick // after which nothing of it is in the air
	shooter sim.BodyID
	met     sim.BodySet // the bodies whose places it shows
}

// NewRecorder returns a recorder for killcams of some length.
func NewRecorder(m *match.Match, length time.Duration) *Recorder {
	span := m.Rate().Ticks(length+MaxWait+message.MaxShotLateness) + match.RewindTicks(m.Game) + m.Game.FarTiming().Reach()
	return &Recorder{
		match:  m,
		length: m.Rate().Ticks(length),
		span:   span,
		hidden: archive.NewRows[sim.BodySet](span, m.Game.PublishEvery),
		frames: archive.NewPackedFrames(span, m.Game.PublishEvery),
		seats:  archive.NewPackedRows(span, m.Game.PublishEvery, seatFields),
		mixes:  archive.NewRows[history.Mix](span, m.Game.PublishEvery),
		shots:  archive.NewLog[shot](shotsPerSeat, shotBytesPerSeat),
	}
}

// AddFrame keeps a frame that has just been recorded, with each player's view.
func (r *Recorder) AddFrame(frame *history.Frame) {
	m := r.match
	r.frames.Add(frame)
	if extra := m.Players().End() - len(r.drawn); extra > 0 {
		r.drawn = append(r.drawn, make([]history.Mix, extra)...)
	}
	anyFar := false
	anyHidden := false
	for id := range m.Players().All() {
		p := m.Player(id)
		if in := p.Inputs.Arrival(frame.Tick); in != nil && in.View.From != 0 {
			r.lags[id] = min(max(frame.Tick.Time()-in.View.Time(), 0), m.Rate().Time(m.Game.MaxRewind))
		}
		anyHidden = anyHidden || p.Relevance.Hidden != sim.BodySet{}
		r.drawn[id] = p.Inputs.Bounds.MixAt(frame.Tick.Time() - r.lags[id])
		anyFar = anyFar || !r.drawn[id].Empty()
	}
	r.seats.Add(frame.Tick, m.Players(), func(id sim.BodyID, fields []int64) {
		p := m.Player(id)
		s := seat{lag: r.lags[id], withheld: p.Relevance.Withheld()}
		if stance := p.Stances.Get(frame.Tick); stance != nil {
			s.riding = stance.Riding()
		}
		s.pack(fields)
	})
	if anyFar {
		copy(r.mixes.Put(frame.Tick, m.Players()), r.drawn)
	}
	if anyHidden {
		hidden := r.hidden.Put(frame.Tick, m.Players())
		for id := range m.Players().All() {
			hidden[id] = m.Player(id).Relevance.Hidden
		}
	}
}

// hiddenAt returns the bodies that the rules hid from a body's player in a published tick.
func (r *Recorder) hiddenAt(tick sim.Tick, id sim.BodyID) sim.BodySet {
	if hidden, players, _ := r.hidden.Get(tick); players.Has(id) {
		return hidden[id]
	}
	return sim.BodySet{}
}

// seatAt returns what a body's player drew in a published tick. It is zero for an NPC, which sees all of the present.
func (r *Recorder) seatAt(tick sim.Tick, id sim.BodyID) (s seat) {
	r.seats.Read(tick, sim.SetOf(id), func(_ sim.BodyID, fields []int64) { s.unpack(fields) })
	return s
}

// AddEvent keeps an event, in its whole form, if it shows a shot.
func (r *Recorder) AddEvent(notice *match.Notice) {
	m := r.match
	note := shot{tick: m.Now(), until: m.Now()}
	inAir := func(weapon uint8) sim.Tick { return m.Rate().Ticks(m.Game.Weapons[weapon].Projectile.Lifetime) }
	switch e := notice.Message.(type) {
	case *message.Fired:
		note.shooter = e.Shooter
		note.met = notice.Met
		note.until += inAir(e.Weapon)
	case *message.Landed:
		note.shooter = e.Shooter
		note.met.Put(e.Target, true)
		note.until += inAir(e.Weapon) // for as long as its launch is replayed
	case *message.Course:
		note.shooter = e.Shooter
		note.until += m.Rate().Ticks(message.MaxKillcam)
	case *message.Beam:
		note.shooter = e.Shooter
		note.until += m.Rate().Ticks(message.BeamReminder)
	default:
		return
	}
	r.longestShot = max(r.longestShot, note.until-note.tick)
	r.encoded = wire.AppendEvent(r.encoded[:0], notice.Message)
	r.forgetOldShots()
	r.shots.Grow(len(r.encoded), shotsPerSeat*m.Seats(), shotBytesPerSeat*m.Seats())
	r.shots.Add(note, r.encoded)
}

// forgetOldShots forgets those that were over before anything that a killcam can still show.
func (r *Recorder) forgetOldShots() {
	for r.shots.Len() > 0 {
		if oldest, _ := r.shots.At(0); oldest.until >= r.match.Now()-r.span {
			return
		}
		r.shots.Pop()
	}
}
