package v1

// Perspective is how players see a game.
type Perspective uint8

// The perspectives.
const (
	FirstPerson Perspective = iota
	ThirdPerson
	TopDown
)

// Follows is what turns a hitbox.
type Follows uint8

// What a hitbox can turn with.
const (
	FollowsFacing Follows = iota
	FollowsYaw
	FollowsAim
)

// FireMode is what one pull of the trigger fires.
type FireMode uint8

// The fire modes.
const (
	Automatic FireMode = iota
	Semi
	Burst
)

// Judge is who decides hits.
type Judge uint8

// The judges.
const (
	ServerJudge Judge = iota
	ClientJudge
	ShadowJudge
)

// Result is what became of a shot, a bullet or a wound.
type Result uint8

// The results of a shot that was fired.
const (
	Miss Result = iota
	Wall
	Hit
	Gone
	Spared
	Launched
	Deferred
)

// The reasons for refusing a shot.
const (
	TooFast Result = iota + 16
	Empty
	Reloading
	Dead
	Stale
	TooLate
	TooEarly
	Uncounted
	Switching
	BadCamera
	Crowded
	BadOrigin
	NoWeapon
)

// Clamp is why a shot's view was changed.
type Clamp uint8

// The reasons for changing a view.
const (
	Unclamped Clamp = iota
	ClampedFuture
	ClampedUnsent
	ClampedSpan
	ClampedBackwards
	ClampedLag
	ClampedRewind
)

// Relation is why a body is a verdict's target.
type Relation uint8

// The relations.
const (
	NoTarget Relation = iota
	Met
	Passed
	Shielded
	Named
)

// Outcome is what became of a claim.
type Outcome uint8

// The outcomes.
const (
	Settled Outcome = iota
	RoundOver
	Incomplete
	Overruled
	Repeated
	TargetDead
	TooFar
	NoShot
	OutOfRange
	TooStrong
)

// Opinion is what the shadow judge made of a claim.
type Opinion uint8

// The opinions.
const (
	Unweighed Opinion = iota
	Confirmed
	Overclaimed
	Missed
	Baseless
)
