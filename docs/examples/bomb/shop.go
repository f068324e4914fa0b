package main

import (
	"time"

	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
)

const (
	startingMoney = 800
	maxMoney      = 16000
	winnersPay    = 3000
	losersPay     = 1500

	buyTime = 10 * time.Second // from the start of a round
)

var shop = map[string]struct {
	price int
	gift  entity.Gift
}{
	"armour": {650, entity.Gift{Armour: 100}},
	"rifle":  {2700, entity.Gift{Weapons: []string{"rifle"}}},
}

// Join implements room.Rules.
func (b *rules) Join(r *room.Room, player sim.BodyID) {
	b.Elimination.Join(r, player)
	r.SetPlayerField(player, "money", startingMoney)
}

// Event implements room.Rules. A client buys with the event "buy", whose data is the item.
func (b *rules) Event(r *room.Room, player sim.BodyID, name, data string) {
	b.Elimination.Event(r, player, name, data)
	item, sold := shop[data]
	money := r.PlayerField(player, "money").Int()
	open := b.Playing() && r.Now() < b.buyUntil
	if name != "buy" || !sold || !open || money < item.price || !r.Alive().Has(player) {
		return
	}
	if changed, _ := r.Grant(player, item.gift); changed {
		r.SetPlayerField(player, "money", money-item.price)
	}
}

func payForRound(r *room.Room, winner sim.Team) {
	for player := range r.Players().All() {
		pay := losersPay
		if r.Team(player) == winner {
			pay = winnersPay
		}
		r.SetPlayerField(player, "money", min(r.PlayerField(player, "money").Int()+pay, maxMoney))
	}
}
