package match

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// This file passes a room from one match to another, which may have any other game and level.

// Finish gives the verdicts on the shots that are still in the air. The match must not run again.
func (m *Match) Finish() { m.flushVerdicts(true) }

// Succeed takes over the counts, the report and the roster of a match that has finished, with or without its teams.
// Nobody hears of that. Everyone is loading until [Match.Enter].
func (m *Match) Succeed(last *Match, keepTeams bool) {
	m.serials = last.serials
	m.draws = last.draws
	m.records.Succeed(last.records)
	newReport := m.Judge.Current() == message.ShadowJudge && last.Judge.Current() != message.ShadowJudge
	if !newReport {
		m.Judge.KeepDeparted(last.Judge)
	}
	for id := range last.seated.All() {
		before := last.Player(id)
		p := m.NewPlayer(id, before.Profile, before.Link)
		p.player = p
		p.serial = before.serial
		p.Inputs.KeepBudget(before.Inputs)
		if !newReport {
			p.Claims.Tally = before.Claims.Tally
		}
		m.seated.Put(id, true)
		m.loading.Put(id, true)
		if keepTeams {
			p.Team = before.Team
			p.Slot = before.Slot
		}
		if before.shownAll {
			m.ShowAll(id, true)
			m.late.Put(id, false)
		}
	}
}

// Loading returns the players and spectators who have a seat from the match before, and have yet to enter this one.
func (m *Match) Loading() sim.BodySet { return m.loading }

// Enter lets one who has been loading into the match. While the rules hear of a player, the team
// that it has kept is its given one, so that rules which choose teams leave it there.
func (m *Match) Enter(p *Player) {
	m.loading.Put(p.Body, false)
	m.publishAll = true
	if p.Spectator {
		return
	}
	given := p.GivenTeam
	defer func() { p.GivenTeam = given }()
	if p.Team != sim.NoTeam {
		p.GivenTeam = p.Team
	}
	p.Team = sim.NoTeam
	m.players.Put(p.Body, true)
	m.addPlayerFields(p)
	m.SetTeam(p.Body, p.GivenTeam)
	m.cfg.Rules.Join(p.Body)
}

// Prepare forgets what the match has noted of a client while it was loading. It comes before that client's welcome.
func (m *Match) Prepare(p *Player) {
	last := p.Client
	p.Client = m.newClient(p.Link)
	p.Inputs.KeepBudget(last.Inputs)
	p.Claims.Tally = last.Claims.Tally
	p.Born = m.now
	p.repeatFollowing()
	if !m.SeesAll(p.Body) {
		p.Relevance.Unseen = m.World.Present() // until it is known what it sees
	}
}

// Ticking reports whether a tick has begun, and its rules have yet to finish.
func (m *Match) Ticking() bool { return m.ticking }
