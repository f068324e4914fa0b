package legacy

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/message"
)

// This file tells legacy clients how the match goes. It follows the state keys
// phase and score and the event round, as the rules of elimination publish them.

// phase is a value of the state key phase. The dialect has no use for the others.
type phase string

const (
	lobby     phase = "lobby"
	countdown phase = "countdown"
	playing   phase = "playing"
)

// flow is how far the match has got, as legacy clients know it.
type flow struct {
	phase   phase
	pick    int // counts the countdowns
	round   int // in this match
	score   jsonwire.Score
	playing sim.BodySet // those who have been told to go
	// mapUntold says that the room has changed its map since then.
	mapUntold bool
}

func (d *Dialect) followState(state *message.State) {
	switch state.Key {
	case "phase":
		d.enterPhase(phase(state.Value))
	case "score":
		_, _ = fmt.Sscan(state.Value, &d.flow.score.Team0, &d.flow.score.Team1) // other rules may give the key another meaning
	}
}

func (d *Dialect) followCustom(event *message.Custom) {
	if event.Name != "round" {
		return
	}
	if winner, err := strconv.Atoi(event.Data); err == nil {
		d.tellAll(d.flow.playing, jsonwire.RoundEnd{Number: d.flow.round, Score: d.flow.score, Winner: sideOf(sim.Team(winner))})
	}
}

func (d *Dialect) enterPhase(next phase) {
	f := &d.flow
	seated := d.match.Seated()
	switch {
	case next == countdown:
		f.pick++
		f.playing = sim.BodySet{}
		d.tellSeats(false)
		d.tellAll(seated, jsonwire.PickStart{Pick: f.pick})
		for id := range seated.All() {
			d.clients[id].tellPick()
		}
	case f.phase == countdown && next == lobby:
		d.tellAll(seated, jsonwire.PickCancel{Pick: f.pick, Text: "the line-up has changed"})
	}
	f.phase = next
}

// tellPick tells a player its team mates and its foes.
func (c *client) tellPick() {
	own := c.seat.Player
	list := jsonwire.PickList{Pick: c.flow.pick, Team: sideOf(own.Team), Slot: own.Slot, Mates: [][2]any{}, Foes: [][2]any{}}
	for id := range c.match.Seated().All() {
		if other := c.match.Player(id); other.Team != own.Team {
			list.Foes = append(list.Foes, [2]any{other.ID, other.Slot})
		} else if other != own {
			list.Mates = append(list.Mates, [2]any{other.ID, other.Slot})
		}
	}
	c.tell(list)
}

// resetMatch starts a match, on the map that is chosen.
func (d *Dialect) resetMatch() {
	d.tellSeats(false)
	d.tellAll(d.flow.playing, jsonwire.Rematch{})
	d.flow.round = 0
	if d.maps.current != d.maps.next || d.flow.mapUntold {
		d.flow.mapUntold = false
		d.loadMap()
		d.tellMap(d.flow.playing)
	}
}

// beginRound starts a round, and first lets in those who have become ready.
func (d *Dialect) beginRound() {
	f := &d.flow
	var ready sim.BodySet
	for id := range d.match.Seated().Without(f.playing).All() {
		c := d.clients[id]
		ready.Put(id, c.gate.passed)
		if c.gate.passed && f.phase != countdown {
			c.tellPick()
		}
	}
	d.tellMap(ready)
	f.playing = f.playing.Or(ready)
	f.round++
	d.tellAll(f.playing, jsonwire.Round{Number: f.round})
}

func (d *Dialect) endMatch(winner sim.Team) {
	d.tellAll(d.flow.playing, jsonwire.MatchEnd{Team0Won: sideOf(winner) == 0, Score: d.flow.score})
	rows := []jsonwire.Row{}
	for id := range d.flow.playing.All() {
		p := d.match.Player(id)
		stat := jsonwire.KStat{Kills: p.Kills, Deaths: p.Deaths}
		rows = append(rows, jsonwire.Row{ID: p.ID, Name: p.Name, Team: sideOf(p.Team), KStat: stat, Net: p.Kills - p.Deaths})
	}
	slices.SortStableFunc(rows, func(a, b jsonwire.Row) int { return cmp.Or(b.Net-a.Net, b.Kills-a.Kills) })
	d.tellAll(d.flow.playing, jsonwire.Scoreboard{Rows: rows})
}
