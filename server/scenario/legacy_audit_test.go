package scenario

import (
	"fmt"
	"hash/crc32"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/message"
)

// legacyAudit holds a legacy match to its invariants, by what each client sends and is told.
type legacyAudit struct {
	*legacySimulation
	accounts      map[string]*legacyAccount
	hits, matches int
	digest        uint32
	tamper        func(m legacyMessage, see func(legacyMessage)) // passes on each message, unless a test plants a bug
}

// legacyAccount is what one client has sent, and what follows from what it has been told.
type legacyAccount struct {
	*legacyAudit
	id      string
	fired   int
	claimed map[legacyHit]bool
	acks    map[int64]int

	seq     float64
	running bool
	health  map[string]float64 // in this round
	killed  string             // whose fatal hit must come next
	hurt    map[legacyHit]bool
}

// legacyHit is one shot's damage to one unit.
type legacyHit struct {
	shooter, victim string
	shot            int64
}

func newLegacyAudit(s *legacySimulation) *legacyAudit {
	a := &legacyAudit{legacySimulation: s, accounts: map[string]*legacyAccount{}}
	a.tamper = func(m legacyMessage, see func(legacyMessage)) { see(m) }
	s.Watch(room.Hooks{MatchEnded: func(message.MatchEnd) { a.matches++ }})
	return a
}

func (a *legacyAudit) follow(client *legacyClient) {
	account := &legacyAccount{legacyAudit: a, id: client.id, claimed: map[legacyHit]bool{}, acks: map[int64]int{}, hurt: map[legacyHit]bool{}}
	a.accounts[client.id] = account
	client.sending = func(m legacyMessage) { a.tamper(m, account.onSent) }
	client.told = func(m legacyMessage) { a.tamper(m, account.onTold) }
}

func (a *legacyAccount) onSent(m legacyMessage) {
	switch m["t"] {
	case "fire", "fireRocket":
		a.fired++
	case "hitRep":
		a.claimed[legacyHit{a.id, m["id"].(string), int64(m.number("fid"))}] = true
	}
}

func (a *legacyAccount) onTold(m legacyMessage) {
	if m["t"] == "sync" {
		a.checkSync(m)
		return
	}
	if seq := m.number("seq"); seq != 0 {
		a.expect(seq > a.seq, "%s was told %v after the seq %v", a.id, m, a.seq)
		a.seq = seq
	}
	a.expect(a.killed == "" || m["t"] == "hit", "%s was told %v between a kill and its hit", a.id, m)
	switch m["t"] {
	case "round":
		a.running = true
		a.health = map[string]float64{}
	case "rEnd":
		a.expect(a.running, "%s was told %v outside a round", a.id, m)
		a.running = false
	case "kill":
		a.killed = m["v"].(string)
	case "hit":
		a.checkHit(m)
	case "fireAck":
		a.acks[int64(m.number("fid"))]++
	}
}

// checkSync checks that health changes only by hits. The first sync of a round gives what it starts from.
func (a *legacyAccount) checkSync(m legacyMessage) {
	for _, listed := range m["lst"].([]any) {
		unit := legacyMessage(listed.(map[string]any))
		id := unit["id"].(string)
		health, known := a.health[id]
		a.expect(!known || health == unit.number("hp"), "%s was told %v, and the hits leave %v", a.id, unit, health)
		a.expect(unit["al"] == (unit.number("hp") > 0), "%s was told %v", a.id, unit)
		if a.running {
			a.health[id] = unit.number("hp")
		}
	}
}

func (a *legacyAccount) checkHit(m legacyMessage) {
	hit := legacyHit{m["s"].(string), m["v"].(string), int64(m.number("fid"))}
	left := m.number("hp")
	health, known := a.health[hit.victim]
	a.expect(a.running, "%s was told %v outside a round", a.id, m)
	a.expect(!known || health > 0 && left == max(health-m.number("dmg"), 0), "%s was told %v of a unit that had %v", a.id, m, health)
	a.expect((left == 0) == (a.killed == hit.victim) && (left == 0) == (m.number("fatal") == 1), "%s was told %v after the kill of %q", a.id, m, a.killed)
	a.expect(hit.shot == 0 || !a.hurt[hit], "%s was told %v twice", a.id, m)
	a.health[hit.victim] = left
	a.killed = ""
	a.hurt[hit] = true
	if hit.shooter == a.id {
		a.hits++
		a.digest = crc32.Update(a.digest, crc32.IEEETable, fmt.Append(nil, m))
	}
}

// checkAllAnswered checks that each shot has had one ack, unless its judge was the client.
func (a *legacyAudit) checkAllAnswered() {
	for _, v := range a.verdicts {
		if account := a.accounts[v.Shooter.ID]; v.Claim == nil && v.Judge != message.ClientJudge {
			a.expect(account.acks[v.Shot] == 1, "shot %d of %s got %d acks", v.Shot, account.id, account.acks[v.Shot])
		}
	}
}

// checkVerdicts checks each verdict of a room that has closed, and that every shot has one.
func (a *legacyAudit) checkVerdicts() {
	judged := map[string]int{}
	for _, v := range a.verdicts {
		if v.Claim != nil {
			continue
		}
		account := a.accounts[v.Shooter.ID]
		judged[account.id]++
		a.expect(v.Rewind <= a.Rate().Time(a.Game().MaxRewind), "verdict %d was rewound past the cap: %v", v.Number, v.Rewind)
		a.expect(!v.Refusal.Refused() || len(v.Wounds) == 0, "verdict %d was refused, and has wounds", v.Number)
		for hit := range account.hurt {
			if hit.shooter == account.id && hit.shot == v.Shot {
				a.expect(v.Judge == message.ServerJudge || account.claimed[hit], "%+v was neither claimed nor the server's to judge", hit)
				a.expect(v.Lenient || !v.Refusal.Refused(), "%+v is by a shot that was refused", hit)
			}
		}
	}
	for _, client := range a.bots {
		fired := a.accounts[client.id].fired
		a.expect(judged[client.id] == fired, "%s fired %d shots, which have %d verdicts", client.id, fired, judged[client.id])
	}
}
