package message

import "time"

// WithKillcam is the feature of Hello that asks for a replay of each death, as the killer saw it.
const WithKillcam = 1 << 3

// MaxKillcam is the most time that a killcam replays.
const MaxKillcam = 5 * time.Second

// KillcamHold is for how long a client rests on the fatal shot, at the end of a killcam.
const KillcamHold = 750 * time.Millisecond
