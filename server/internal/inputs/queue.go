package inputs

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// An input is kept after its tick, for the shots that arrive after it: for this long, but for no more ticks than this.
const (
	memoryTime          = 1500 * time.Millisecond
	mostMemory sim.Tick = 128
)

// usualLead is for how many ticks ahead a queue has room, until an input comes earlier than that.
const usualLead sim.Tick = 24

const noMargin sim.Tick = math.MaxInt64

// queue holds a player's inputs by the tick that each belongs to. A tick
// runs its own input or repeats the last, so nothing can be saved up and no
// pattern of packets moves a body faster.
type queue struct {
	arrivals history.Ring[Arrival]
	memory   sim.Tick
	newest   sim.Tick // of any input in this life; 0 for none
	unbroken sim.Tick // every input from this one to the newest has arrived
	timeout  sim.Tick
	resumed  sim.Tick // the first tick after the last that were lost; earlier ones ran other inputs

	stateButtons sim.Buttons // the game's

	current      message.Input // what the running tick uses
	lastOwn      sim.Tick      // the last tick that had an input of its own
	lastOwnInput sim.Input
	margin       sim.Tick // the worst since it was last reported

	lastHeard sim.Tick // the last in which a new input arrived
	silence   silence  // the last that an input has missed its tick in

	lateClick sim.Tick // the input of a press of the fire button that missed its tick; 0 for none

	lateSwitch lateSwitch // to the slot that current has, if that came late

	latePresses sim.Buttons // other presses that missed their tick, for the next one
	added       sim.Buttons // those of them that current has only for that reason
}

// lateSwitch is a change of weapon in an input that missed its tick. The zero value is none.
type lateSwitch struct {
	asked   sim.Tick // that input's
	applied sim.Tick // the first that ran after it had arrived
}

// Arrival is an input that has come.
type Arrival struct {
	message.Input
	Early sim.Tick // ticks to spare; negative if it came too late
	sent  sim.Tick // the newest snapshot sent, if its view was later than that, and otherwise viewWasSent

	ackedBefore  sim.Tick // the newest snapshot acknowledged by the datagrams that came before it
	mispredicted bool     // its tick has run with another input
}

const viewWasSent sim.Tick = -1

// seen returns its view, held to the snapshots that had been sent when it came.
func (a *Arrival) seen() history.View {
	if a.sent == viewWasSent {
		return a.View
	}
	return history.View{From: a.sent, To: a.sent}
}

func newQueue(rate sim.Rate, timeout sim.Tick) queue {
	memory := min(rate.Ticks(memoryTime), mostMemory)
	return queue{arrivals: history.NewRing[Arrival](memory + usualLead), memory: memory, timeout: timeout, margin: noMargin}
}

func (q *queue) reset(neutral sim.Input) {
	q.arrivals.Clear()
	q.newest = 0
	q.margin = noMargin
	q.lateClick = 0
	q.lateSwitch = lateSwitch{}
	q.latePresses = 0
	q.current.Input = neutral
}

func (q *queue) add(tick sim.Tick, in *message.Input, seen history.View, acked, now sim.Tick) (why refusal.Reason, refused bool) {
	switch {
	case tick > now+message.MaxInputLead:
		return refusal.EarlyInput, true
	case tick < q.resumed:
		return 0, false
	case tick <= now-q.memory:
		return refusal.LateInput, true
	case q.arrivals.Get(tick) != nil:
		return 0, false
	case tick > q.newest+1:
		q.unbroken = tick
	}
	if tick-now+q.memory >= q.arrivals.Span() {
		q.arrivals = q.arrivals.Grown(q.memory + message.MaxInputLead + 1)
	}
	arrival := q.arrivals.Put(tick)
	*arrival = Arrival{Input: *in, Early: tick - now - 1, sent: viewWasSent, ackedBefore: acked}
	if seen != in.View {
		arrival.sent = seen.To
	}
	q.newest = max(q.newest, tick)
	heardBefore := q.lastHeard
	q.lastHeard = now
	if tick > now {
		return 0, false
	}
	if heardBefore < now-1 && tick > heardBefore {
		q.silence = silence{began: heardBefore, ended: now}
	}
	arrival.mispredicted = tick <= q.lastOwn || in.Input != q.current.Input || now-q.lastOwn >= q.timeout && in.Input != q.lastOwnInput
	if tick > q.lastOwn {
		q.applyLateButton(tick, in)
		q.applyLateSwitch(tick, in, now)
		q.keepLatePresses(tick, in, now)
	}
	return refusal.LateInput, true
}

// applyLateButton takes the fire button from an input whose movement has missed its
// tick. A release stops the gun, and a press is worth one shot.
func (q *queue) applyLateButton(tick sim.Tick, in *message.Input) {
	switch {
	case !in.Buttons.Has(sim.Fire):
		q.current.Buttons &^= sim.Fire
	case !q.current.Buttons.Has(sim.Fire) && q.lateClick == 0:
		q.lateClick = tick
	}
}

// applyLateSwitch takes the weapon from an input that has missed its tick, if no later one has come.
// As in time, a switch abandons the reload before it.
func (q *queue) applyLateSwitch(tick sim.Tick, in *message.Input, now sim.Tick) {
	if tick == q.newest && in.Slot != q.current.Slot {
		q.current.Slot = in.Slot
		q.lateSwitch = lateSwitch{asked: tick, applied: now + 1}
		q.latePresses &^= sim.Reload
	}
}

// keepLatePresses saves a jump, a reload or the press of a state's button from an input that has missed its
// tick. Such a press may be in no later input, so it would otherwise do nothing. After the timeout, only a reload is still wanted.
func (q *queue) keepLatePresses(tick sim.Tick, in *message.Input, now sim.Tick) {
	wanted := sim.Reload
	if now-tick < q.timeout {
		wanted |= sim.Jump | q.stateButtons
	}
	before := q.current.Buttons
	if earlier := q.arrivals.Get(tick - 1); earlier != nil {
		before = earlier.Buttons
	}
	q.latePresses |= in.Buttons &^ before & wanted
}

// run makes current the input for a tick. It returns the tick's own input, or
// nil if held state had to stand in for it.
func (q *queue) run(tick sim.Tick) *Arrival {
	q.current.Buttons &^= q.added
	own := q.takeInput(tick)
	q.added = q.latePresses &^ q.current.Buttons
	q.current.Buttons |= q.added
	q.latePresses = 0
	return own
}

func (q *queue) takeInput(tick sim.Tick) *Arrival {
	if own := q.arrivals.Get(tick); own != nil {
		if own.Slot != q.current.Slot {
			q.lateSwitch = lateSwitch{}
		}
		q.current = own.Input
		q.lastOwn = tick
		q.lastOwnInput = own.Input.Input
		q.margin = min(q.margin, own.Early)
		return own
	}
	if q.newest != 0 && q.newest < tick {
		q.margin = min(q.margin, q.newest-tick)
	}
	q.current.Input = q.current.Repeated(q.stateButtons)
	if tick-q.lastOwn >= q.timeout {
		q.current.Input = q.current.Neutral()
	}
	return nil
}

func (q *queue) dropTicks(from, lost sim.Tick) {
	for tick := from; tick <= q.newest; tick++ {
		later := q.arrivals.Get(tick + lost)
		if later == nil {
			q.arrivals.Delete(tick)
			continue
		}
		moved := *later
		moved.Early = max(moved.Early-lost, 0)
		*q.arrivals.Put(tick) = moved
	}
	if q.newest >= from {
		q.newest = max(q.newest-lost, from-1)
	}
	q.unbroken = max(q.unbroken-lost, from)
	q.resumed = from
	q.latePresses = 0
	q.lateClick = 0
	q.lateSwitch = lateSwitch{}
}

// counts reports whether a shot can belong to the input for a tick: it cannot
// if that input, or failing that a later one, has arrived with a lower count.
func (q *queue) counts(shot weapons.ShotID, tick sim.Tick) bool {
	for ; tick <= q.newest; tick++ {
		if a := q.arrivals.Get(tick); a != nil {
			return !shot.After(a.Shots)
		}
	}
	return true
}

// countedBefore reports whether the last input to have arrived for a tick before
// this one had already counted a shot, which then cannot belong to this one.
func (q *queue) countedBefore(shot weapons.ShotID, tick sim.Tick) bool {
	for earlier := tick - 1; earlier > tick-q.memory; earlier-- {
		if a := q.arrivals.Get(earlier); a != nil {
			return !shot.After(a.Shots)
		}
	}
	return false
}

// sawAfter reports whether an input for a tick between two others has a later view than this one.
func (q *queue) sawAfter(view history.View, after, before sim.Tick) bool {
	for tick := after + 1; tick < before; tick++ {
		if a := q.arrivals.Get(tick); a != nil && a.View.Time() > view.Time() {
			return true
		}
	}
	return false
}

func (q *queue) timing(now sim.Tick) (ahead, margin int8) {
	narrow := func(ticks sim.Tick, known bool) int8 {
		if !known {
			return message.NoTiming
		}
		return int8(min(max(ticks, message.LongAgo), math.MaxInt8))
	}
	ahead = narrow(q.newest-now, q.newest != 0)
	margin = narrow(q.margin, q.margin != noMargin)
	q.margin = noMargin
	return ahead, margin
}
