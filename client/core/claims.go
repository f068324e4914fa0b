package core

import (
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// Judge returns who decides the hits of the shots fired from now on. Under the client
// and the shadow judge, the client claims its own hits with no help from its owner.
func (c *Client) Judge() message.Judge { return c.judging.Judge }

// claimsHits reports whether the client must claim its own hits. It need not under a judge
// that it does not know, from a later release: the server then judges them.
func (c *Client) claimsHits() bool {
	return c.Judge() == message.ClientJudge || c.Judge() == message.ShadowJudge
}

// sendClaims sends a hitRep for each body that a bullet of a shot hurts.
func (c *Client) sendClaims(shot weapons.ShotID, bullet uint8, outcome *ballistics.Outcome) {
	for _, hit := range outcome.Hits {
		if !hit.Hurts() {
			continue
		}
		body := hit.Body
		claim := message.Claim{
			Shot:   shot,
			Bullet: bullet,
			Target: body.ID,
			Life:   body.Life,
			Pos:    body.Pose.Pos,
			Splash: hit.BlastDamage,
		}
		if hit.Direct {
			claim.Direct = true
			claim.Hitbox = hit.Hitbox
			claim.Distance = hit.Distance
			claim.Lost = hit.Lost
		}
		c.peer.SendEvent(wire.AppendEvent(nil, &claim))
		c.stats.Claims++
	}
}
