package legacy

import (
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/legacy"
)

// Succeed makes d the dialect next, which has no clients yet, on the map of a name if its game has that. Legacy clients
// know of no such change, so those who are playing see a rematch. The table of seats must have that match already.
func (d *Dialect) Succeed(next *Dialect, mapName string) {
	next.clients = d.clients
	next.events = d.events
	next.datagrams = d.datagrams
	next.frags = d.frags
	next.flow = flow{pick: d.flow.pick, playing: d.flow.playing}
	if d.flow.phase == countdown { // which the new lobby cancels
		next.flow.phase = countdown
	}
	lastMap := d.MapName()
	mapUntold := d.flow.mapUntold
	chosen := d.game.Maps[d.maps.next].Name
	*d = *next

	d.maps.next = d.indexOfMap(mapName)
	d.loadMap()
	d.flow.mapUntold = mapUntold || d.MapName() != lastMap
	if mapName == lastMap {
		d.maps.next = d.indexOfMap(chosen)
	}
	for id := range d.match.Seated().All() {
		c := d.clients[id]
		c.track = track{named: c.track.named, namedAt: c.track.namedAt}
		c.crashed = [legacy.MaxSeats]sim.Tick{}
		c.evidence = linkEvidence{received: c.evidence.received, announced: c.evidence.received}
		c.lastShotLag = 0
		c.gate.sent = min(c.gate.sent, d.game.Pings)
	}
}

// EnterAll lets everyone into the match after [Dialect.Succeed]. Those who have passed the gate are ready.
func (d *Dialect) EnterAll() {
	for id := range d.match.Loading().All() {
		d.match.Enter(d.clients[id].seat.Player)
	}
	for id := range d.match.Seated().All() {
		switch c := d.clients[id]; {
		case d.flow.playing.Has(id):
			d.match.PlayerEvent(c.seat.Player, "ready", "playing")
		case c.gate.passed:
			d.match.PlayerEvent(c.seat.Player, "ready", "1")
		}
	}
	d.tellSeats(true)
	d.sendNotice(d.match.Judging())
}

// MapName returns the name of the map that is played.
func (d *Dialect) MapName() string { return d.game.Maps[d.maps.current].Name }

// indexOfMap takes a name that the game lacks for its first map.
func (d *Dialect) indexOfMap(name string) int {
	return max(slices.IndexFunc(d.game.Maps, func(m legacy.Map) bool { return m.Name == name }), 0)
}
