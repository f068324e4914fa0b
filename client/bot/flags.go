package bot

import (
	"slices"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// What a bot in capture the flag would rather do than attack, or the reverse, in metres.
const (
	returnWorth = Objective + 20
	chaseWorth  = Objective - 5
	escortWorth = Objective - 30

	attackerChaseWorth = Objective - 70
)

// Flags is the [Goals] of capture the flag. It takes a game to be that if it has, for each team,
// an entity "flag", whose field "state" is "dropped" while it can be returned, and an entity "base"
// where that starts, as the built-in one does.
func Flags(dst []Goal, _ *message.Game, f *core.Frame) []Goal {
	var own, base, enemyBase *core.Entity
	carrying := false
	for i := range f.Entities {
		switch e := &f.Entities[i]; {
		case e.KindName == "base" && e.Team == f.Self.Team:
			base = e
		case e.KindName == "base":
			enemyBase = e
		case e.KindName == "flag" && e.Team == f.Self.Team:
			own = e
		case e.KindName == "flag" && e.Carrier == f.Self.ID:
			carrying = true
		}
	}
	if own == nil || base == nil {
		return dst
	}

	switch {
	case own.Field("state").Choice() == "dropped":
		dst = appendFlag(dst, f, own, returnWorth)
	case own.Carrier == sim.Nobody && carrying:
		return appendFlag(dst, f, own, Objective)
	case own.Carrier != sim.Nobody && (!carrying || !hasAlly(f)): // a carrier leaves the chase to others
		dst = appendChase(dst, f, own, enemyBase)
	}
	if carrying {
		return append(dst, Goal{Pos: base.Pos, Entity: base.ID, Worth: waitWorth(f), Stay: true})
	}
	for i := range f.Entities {
		switch e := &f.Entities[i]; {
		case e.KindName != "flag" || e.Team == f.Self.Team:
		case e.Carrier == sim.Nobody:
			dst = appendFlag(dst, f, e, Objective)
		case own.Carrier == sim.Nobody: // or else the carrier cannot score until the chase is over
			dst = appendFlag(dst, f, e, escortWorth)
		}
	}
	return dst
}

// appendChase goes after the carrier of the own flag. One that is not sent is looked for at its base, if there is one.
func appendChase(dst []Goal, f *core.Frame, own, enemyBase *core.Entity) []Goal {
	if own.Hidden && enemyBase != nil {
		return append(dst, Goal{Pos: enemyBase.Pos, Entity: own.ID, Worth: chaseWorthFor(f)})
	}
	return appendFlag(dst, f, own, chaseWorthFor(f))
}

// chaseWorthFor makes two in three of a team attackers, who chase only a carrier that is close.
// Otherwise all who respawn would meet it at once, and few flags would get home.
func chaseWorthFor(f *core.Frame) float64 {
	rank := 0
	for i := range f.Others {
		if other := &f.Others[i]; other.Team.Allied(f.Self.Team) && other.ID < f.Self.ID {
			rank++
		}
	}
	if rank%3 == 0 {
		return chaseWorth
	}
	return attackerChaseWorth
}

// waitWorth is that of waiting at the base with the enemy's flag, for its own to be returned.
func waitWorth(f *core.Frame) float64 {
	if hasAlly(f) {
		return Objective
	}
	return Objective / 2 // nobody else will do that
}

func appendFlag(dst []Goal, f *core.Frame, flag *core.Entity, worth float64) []Goal {
	if flag.Hidden || flag.Inactive {
		return dst
	}
	pos := flag.Pos
	if carrier := findLiving(f.Others, flag.Carrier); carrier != nil {
		pos = carrier.Pose.Pos
	}
	return append(dst, Goal{Pos: pos, Entity: flag.ID, Worth: worth, Stay: true})
}

func hasAlly(f *core.Frame) bool {
	return slices.ContainsFunc(f.Others, func(other history.Body) bool { return other.Team.Allied(f.Self.Team) })
}
