package tally

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/hindsight/hindsight/server/result"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
)

// roster is everyone who has taken part in a match.
type roster struct {
	fields  []sim.Field // of the game's players
	all     []*player   // in the order of their coming
	present [room.MaxPlayers]*player
	omitted int
}

// player is one person or bot, over all its visits.
type player struct {
	// row has the sums of the visits that are over.
	row    result.Player
	played time.Duration
	// key is what it is known by when it comes back. It is empty if nothing would tell.
	key string

	// These are of the latest visit.
	since         time.Time
	kills, deaths int
	values        []sim.Value
}

// enter starts a visit.
func (ro *roster) enter(r *room.Room, id sim.BodyID, who Identity) {
	newcomer := ro.describe(r, id, who)
	i := slices.IndexFunc(ro.all, func(p *player) bool { return p.row.LeftAt != nil && p.key != "" && p.key == newcomer.key })
	p := newcomer
	if i >= 0 {
		p = ro.all[i]
		p.row.LeftAt = nil
		p.row.Rejoins++
	} else {
		ro.makeSpace()
		ro.all = append(ro.all, p)
	}
	p.row.Name = r.Name(id)
	p.row.Number = int(id)
	p.since = now()
	ro.present[id] = p
}

// describe returns a player as it is at its first visit.
func (ro *roster) describe(r *room.Room, id sim.BodyID, who Identity) *player {
	p := &player{values: make([]sim.Value, len(ro.fields))}
	p.row.JoinedAt = now()
	p.row.Bot = who.Local || r.IsBot(id)
	place := len(ro.all) + ro.omitted + 1
	switch {
	case p.row.Bot:
		p.row.ID = fmt.Sprint("bot-", place)
		p.key = "bot " + r.Name(id)
	case who.Ticket != "":
		p.row.ID = who.Ticket
		p.row.Verified = true
		p.key = "ticket " + p.row.ID
	case r.Legacy():
		p.row.ID = r.PlayerID(id)
		p.key = "legacy " + p.row.ID
	default: // it has no key, since anyone may take any name, and many clients give all their players the same
		p.row.ID = fmt.Sprint("guest-", place)
	}
	return p
}

func (ro *roster) allLeft() bool { return ro.present == [room.MaxPlayers]*player{} }

// makeSpace forgets the leaver who has played least, if the roster is full.
func (ro *roster) makeSpace() {
	if len(ro.all) < result.MaxPlayers {
		return
	}
	leavers := slices.DeleteFunc(slices.Clone(ro.all), func(p *player) bool { return p.row.LeftAt == nil })
	least := slices.MinFunc(leavers, func(a, b *player) int { return cmp.Compare(a.played, b.played) })
	ro.all = slices.DeleteFunc(ro.all, func(p *player) bool { return p == least })
	ro.omitted++
}

// copyFigures is for a player who is present, or is just leaving.
func (ro *roster) copyFigures(r *room.Room, id sim.BodyID, away bool) {
	p := ro.present[id]
	p.row.Team = int(r.Team(id))
	p.row.Away = away
	// NextMatch clears the scores a moment before any hook hears of it.
	kills, deaths := r.Score(id)
	p.kills = max(p.kills, kills)
	p.deaths = max(p.deaths, deaths)
	for i := range ro.fields {
		p.values[i] = r.PlayerField(id, ro.fields[i].Name)
	}
}

// leave ends a visit.
func (ro *roster) leave(id sim.BodyID) {
	p := ro.present[id]
	left := now()
	p.endVisit(left)
	p.row.LeftAt = &left
	ro.present[id] = nil
}

func (p *player) endVisit(at time.Time) {
	p.row.Kills += p.kills
	p.row.Deaths += p.deaths
	p.played += max(at.Sub(p.since), 0)
	p.kills = 0
	p.deaths = 0
}

// idOf returns the id of whoever has a number or had it last, or nothing. Rules may name a leaver as the winner.
func (ro *roster) idOf(id sim.BodyID) string {
	var last *player
	for _, p := range ro.all {
		if p.row.Number == int(id) && (last == nil || p.row.LeftAt == nil || p.since.After(last.since)) {
			last = p
		}
	}
	if last == nil {
		return ""
	}
	return last.row.ID
}

// players ends the visits of those who are present, and returns everyone.
func (ro *roster) players(end time.Time) (rows []result.Player) {
	for _, p := range ro.all {
		if p.row.LeftAt == nil {
			p.endVisit(end)
		}
		row := p.row
		row.Seconds = p.played.Seconds()
		row.Fields = map[string]any{}
		for i, value := range p.values {
			row.Fields[ro.fields[i].Name] = plain(value)
		}
		rows = append(rows, row)
	}
	return rows
}

// plain returns a field as an int, a float64, a bool or a string. It is nil for nobody and for no entity.
func plain(value sim.Value) any {
	switch typed := value.Any().(type) {
	case sim.BodyID:
		if typed == sim.Nobody {
			return nil
		}
		return int(typed)
	case sim.EntityID:
		if typed == sim.NoEntity {
			return nil
		}
		return int(typed)
	case float64: // a field has 32 bits, in which 0.1 would otherwise read as 0.10000000149
		short, _ := strconv.ParseFloat(strconv.FormatFloat(typed, 'g', -1, 32), 64)
		return short
	default:
		return typed
	}
}
