package bench

import (
	"math"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// EndTolerance is how many metres apart the client and the server may end a projectile, and agree.
const EndTolerance = 0.01

// RealReport is what [HitregConfig.Real] adds to a [HitregReport].
type RealReport struct {
	// Compared is what the agreement is a share of: all shots, less those
	// that are Gone, DeadShooter or Unsent.
	Compared    int `json:"compared"`
	DeadShooter int `json:"dead_shooter"` // refused because their shooter had already died on the server
	Deaths      int `json:"deaths"`

	// AgreementOfAll is the share of all shots, with those that are counted apart taken to disagree.
	AgreementOfAll float64 `json:"agreement_of_all"`
	Hitscan        Tally   `json:"hitscan"` // rays, swings and beams
	Projectile     Tally   `json:"projectile"`

	Ends     Ends          `json:"ends"`
	Weapons  []WeaponTally `json:"weapons"`
	Bullets  BulletCounts  `json:"bullets"`
	Shooters StanceCounts  `json:"shooters"`
	Targets  StanceCounts  `json:"targets"`
}

// Tally is the agreement of some of the shots.
type Tally struct {
	Shots         int     `json:"shots"`
	PredictedHits int     `json:"predicted_hits"`
	EdgeShots     int     `json:"edge_shots"`
	Gone          int     `json:"gone"`
	DeadShooter   int     `json:"dead_shooter"`
	Unsent        int     `json:"unsent"`
	Compared      int     `json:"compared"`
	Disagreements int     `json:"disagreements"`
	Agreement     float64 `json:"agreement"` // 0 if none was compared
}

// WeaponTally is the agreement of one weapon.
type WeaponTally struct {
	Name string `json:"name"`
	Tally
	Causes Causes `json:"causes,omitempty"`
}

// Ends counts how clients ended their projectiles.
type Ends struct {
	// Own are those that a client ended by its own Resolve.
	Own int `json:"own"`
	// Told are those that it ended on a body when the server said so. They agree only
	// if the server's point is on the client's own flight, and was not yet drawn past.
	Told      int     `json:"told"`
	Tolerance float64 `json:"tolerance_m"`
	ErrorMax  float64 `json:"error_max_m"`
}

// BulletCounts counts the shots by what their bullets did.
type BulletCounts struct {
	Spread      int `json:"spread"`       // the ack revealed another direction than was aimed along
	ThroughWall int `json:"through_wall"` // hit a body through a surface
	ThroughBody int `json:"through_body"` // hit a body through another
	Bounced     int `json:"bounced"`
	Healed      int `json:"healed"`
}

// StanceCounts counts the shots by what a body was doing, as the shooter drew it.
type StanceCounts struct {
	Running  int `json:"running"`  // on the ground, mostly ahead or back
	Strafing int `json:"strafing"` // on the ground, mostly sideways
	Crouched int `json:"crouched"`
	Airborne int `json:"airborne"`
	Prone    int `json:"prone"`
	Leaning  int `json:"leaning"`
	Animated int `json:"animated"`         // its hitboxes are a character's
	Fading   int `json:"fading"`           // from one of its clips to another
	Sights   int `json:"sights,omitempty"` // only of shooters
	Pushed   int `json:"pushed,omitempty"` // only of shooters: in the last half second
}

func (t *Tally) add(other Tally) {
	t.Shots += other.Shots
	t.PredictedHits += other.PredictedHits
	t.EdgeShots += other.EdgeShots
	t.Gone += other.Gone
	t.DeadShooter += other.DeadShooter
	t.Unsent += other.Unsent
	t.Disagreements += other.Disagreements
	t.Compared = t.Shots - t.Gone - t.DeadShooter - t.Unsent
	t.Agreement = float64(t.Compared-t.Disagreements) / float64(max(t.Compared, 1))
}

// add counts a body that moves at a velocity.
func (c *StanceCounts) add(body *history.Body, vel geom.Vec3, shape *sim.Shape) {
	const moving = 1 // m/s

	pose := &body.Pose
	along := math.Abs(vel.Dot(geom.Aim{Yaw: pose.Aim.Yaw}.Dir()))
	onFoot := body.Grounded && vel.Flat().Len() > moving
	sideways := along < vel.Flat().Len()/2
	c.Running += count(onFoot && !sideways)
	c.Strafing += count(onFoot && sideways)
	c.Crouched += count(isCrouched(pose))
	c.Airborne += count(!body.Grounded)
	c.Prone += count(isProne(pose))
	c.Leaning += count(isLeaning(pose))
	c.Animated += count(shape.Character != nil)
	c.Fading += count(shape.Character != nil && pose.Animation.Fade() < 1)
}
