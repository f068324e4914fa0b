package native

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

const (
	// lingerPeriods is for how many periods a body of the most farness is still sent in every snapshot. Its
	// client draws it partly from those for two, and for a third if it loses a full snapshot.
	lingerPeriods = 3
	// farStage is the stage of a body that only full snapshots have.
	farStage = history.MaxFarness + lingerPeriods

	// aimedShare is how much of the budget is aimed for. The rest takes up bursts, as when many bodies come into sight.
	aimedShare = 0.85
	// repayPeriods is over how many periods bytes that were sent beyond that are made up for.
	repayPeriods = 16
	// calmPeriods is after how many periods with nothing far a client's snapshots are no longer paced.
	calmPeriods = 32
)

// pacer keeps one client's snapshots within a budget of bytes, by choosing which of its bodies are far.
type pacer struct {
	game    *message.Game
	timing  history.FarTiming
	budget  int      // bytes a second
	perTick float64  // bytes
	phase   sim.Tick // spreads the full snapshots of a room's clients over the ticks

	debt    float64 // bytes sent beyond the budget or, while paced, beyond its aimed share
	charged sim.Tick

	second sim.Tick // the number of the one in which it last sent
	sent   int      // bytes in that second

	paced    bool
	nextFull sim.Tick
	calm     int

	bytes, rows float64 // of recent snapshots, with the older ones counting less
	quota       int     // of near bodies

	// A body that is not chosen as near goes up a stage in each period, through each farness and on to farStage.
	stages   [sim.MaxBodies]uint8
	statuses []sim.Status // in the last full snapshot
	steady   sim.BodySet  // shown in every snapshot since that one
	far      sim.BodySet
	interest interest
}

// newPacer returns the pacer of a seat, for a budget in bytes a second.
func newPacer(game *message.Game, seat sim.BodyID, budget int) pacer {
	timing := game.FarTiming()
	return pacer{
		game:    game,
		timing:  timing,
		budget:  budget,
		perTick: float64(budget) / float64(game.TickRate),
		phase:   sim.Tick(seat) * game.PublishEvery % timing.Period,
	}
}

// pace sets the detail of a snapshot that has all that its client may see, and takes the far bodies out
// unless it is a full one. The client looks through the eyes of a body of the frame, if that has it.
func (p *pacer) pace(s *wire.Snapshot, frame *history.Frame, viewer sim.BodyID) {
	s.Detail = history.Detail{}
	if !p.paced {
		return
	}
	p.steady = p.steady.And(s.Present)
	p.far = p.far.And(s.Present)
	s.Detail.Paced = true
	if s.Tick < p.nextFull {
		s.Detail.Far = p.far
		s.Present = s.Present.Without(p.far)
		return
	}
	p.nextFull = s.Tick + p.timing.Period - (s.Tick+p.phase)%p.timing.Period
	p.adjustQuota(s.Present.Len())
	near := p.interest.choose(p.game, frame, s.Present, viewer, p.quota)
	s.Detail.Full = true
	s.Detail.Farness = p.advance(s, near)
	s.Detail.Far = p.far

	p.calm++
	if near != s.Present || s.Detail.Farness != (history.Farness{}) {
		p.calm = 0
	}
	if p.calm == calmPeriods {
		p.paced = false
	}
}

// adjustQuota works out how many of the bodies that are shown can be near. It falls at once and rises
// slowly, since a body costs its bytes as soon as it is near, and for some periods after it no longer is.
func (p *pacer) adjustQuota(shown int) {
	const memory = 0.75 // of one period's figures in the next

	allowed := float64(aimedShare*p.perTick*float64(p.timing.Period)) - float64(p.debt/repayPeriods)
	rows := allowed * p.rows / max(p.bytes, 1)
	partials := float64(p.timing.Period/p.game.PublishEvery - 1)
	affordable := int(min((rows-float64(shown))/partials, sim.MaxBodies))
	p.quota = max(min(affordable, p.quota+1+p.quota/16), 0)
	p.bytes *= memory
	p.rows *= memory
}

// advance moves each body of a full snapshot a stage toward near or far, and returns their farness.
func (p *pacer) advance(s *wire.Snapshot, near sim.BodySet) (farness history.Farness) {
	if p.statuses == nil { // since most clients are never paced
		p.statuses = make([]sim.Status, sim.MaxBodies)
	}
	for id := range s.Present.All() {
		stage := int(p.stages[id])
		status := s.Samples[id].Status
		switch {
		case !p.steady.Has(id) || status.Stint != p.statuses[id].Stint:
			stage = 0
		case near.Has(id):
			stage = max(min(stage, history.MaxFarness)-1, 0)
		case stage < farStage && status != p.statuses[id]: // or its client would draw the old health again
			stage = min(stage+1, history.MaxFarness)
		default:
			stage = min(stage+1, farStage)
		}
		p.stages[id] = uint8(stage)
		p.statuses[id] = status
		p.far.Put(id, stage == farStage)
		farness.Set(id, min(stage, history.MaxFarness))
	}
	p.steady = s.Present
	return farness
}

// excess counts the bytes of a tick's snapshot, and returns how many of them are beyond the budget of the second that it is in.
func (p *pacer) excess(tick sim.Tick, bytes int) int {
	if second := tick / sim.Tick(p.game.TickRate); second != p.second {
		p.second = second
		p.sent = 0
	}
	p.sent += bytes
	return min(max(p.sent-p.budget, 0), bytes)
}

// charge counts the bytes of a snapshot that has been written. Pacing starts when a client is a quarter of a second's budget over.
func (p *pacer) charge(s *wire.Snapshot, bytes int) {
	elapsed := min(s.Tick-p.charged, p.game.MaxSpan())
	p.charged = s.Tick
	allowed := float64(p.perTick * float64(elapsed))
	if p.paced {
		most := float64(aimedShare*p.perTick*float64(p.timing.Period)) * repayPeriods / 2
		p.debt = min(max(p.debt+float64(bytes)-float64(aimedShare*allowed), 0), most)
		p.bytes += float64(bytes)
		p.rows += float64(s.Present.Len())
		return
	}
	p.debt = max(p.debt+float64(bytes)-allowed, 0)
	if p.debt > p.perTick*float64(p.game.TickRate)/4 {
		p.paced = true
		p.calm = 0
		p.quota = sim.MaxBodies
		p.steady = sim.BodySet{}
		p.nextFull = 0
		p.bytes = float64(bytes)
		p.rows = float64(s.Present.Len())
	}
}
