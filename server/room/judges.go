package room

import (
	"github.com/hindsight/hindsight/server/internal/claims"
	"github.com/hindsight/hindsight/transport/message"
)

type (
	// Report is how a room's claims have fared. It counts from the last switch to the
	// shadow judge, or else from the room's start. docs/judges.md explains its fields.
	Report = claims.Report
	// PlayerReport is one player's part of a Report.
	PlayerReport = claims.PlayerReport
	// Tally counts claims.
	Tally = claims.Tally
)

// Judge returns who decides hits.
func (r *Room) Judge() message.Judge { return r.match.Judge.Current() }

// SetJudge changes who decides hits, and tells everyone. A shot that is already
// fired stays with its judge. A switch to the shadow judge starts a new [Report].
// It panics if there is no such judge.
func (r *Room) SetJudge(judge message.Judge) {
	if judge > message.ShadowJudge {
		panic("room: the judge is server, client or shadow")
	}
	r.match.SetJudge(judge)
}

// Report returns the report as it stands.
func (r *Room) Report() Report { return r.match.Report() }
