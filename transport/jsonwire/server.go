package jsonwire

// The messages that only the server sends. Teams count from 0.

// ModeMismatch refuses a Hello for another game.
type ModeMismatch struct {
	Host string `json:"host"`
	Mine string `json:"mine"`
}

// Kick is the server's last event.
type Kick struct {
	Reason string `json:"reason"`
	Millis int64  `json:"ms"` // the round trip, for the reason "ping"
	Text   string `json:"msg"`
}

// Team gives a player its place.
type Team struct {
	Team     int    `json:"team"`
	Slot     int    `json:"slot"`
	HostTeam int    `json:"hostTeam"`
	HostSlot int    `json:"hostSlot"`
	HostID   string `json:"myId"`
	Game     string `json:"gamemode"`
	// ID is the player's own, if its ticket gave it another than it named.
	ID string `json:"id,omitempty"`
}

// Roster lists the players.
type Roster struct {
	Players []Seat `json:"roster"`
	Size    int    `json:"ns"` // of the room: both teams together
}

// Seat is one player of a Roster.
type Seat struct {
	ID   string `json:"peerId"`
	Team int    `json:"team"`
	Slot int    `json:"slot"`
	Name string `json:"name"`
}

// PeerGone says that a player has left.
type PeerGone struct {
	ID string `json:"id"`
}

// Judge names the room's judge.
type Judge struct {
	Judge string `json:"judge"`
}

// PickStart starts the countdown to a match.
type PickStart struct {
	Pick int `json:"round"`
}

// PickList gives a player the line-up, as pairs of id and slot.
type PickList struct {
	Pick  int      `json:"round"`
	Team  int      `json:"team"`
	Slot  int      `json:"slot"`
	Mates [][2]any `json:"m"`
	Foes  [][2]any `json:"f"`
}

// PickCancel stops the countdown.
type PickCancel struct {
	Pick int    `json:"round"`
	Text string `json:"msg"`
}

// Go starts a match on a map.
type Go struct {
	Map string `json:"map"`
}

// Rematch starts a match that follows another.
type Rematch struct{}

// Round starts a round.
type Round struct {
	Number int `json:"rn"`
}

// Score is the rounds that each team has won.
type Score struct {
	Team0 int `json:"s0"`
	Team1 int `json:"s1"`
}

// RoundEnd ends a round.
type RoundEnd struct {
	Number int `json:"rn"`
	Score
	Winner int `json:"w"` // -1 for a draw
}

// MatchEnd ends a match.
type MatchEnd struct {
	Team0Won bool `json:"win"`
	Score
}

// Scoreboard follows MatchEnd.
type Scoreboard struct {
	Rows []Row `json:"rows"`
}

// Row is one player of a Scoreboard.
type Row struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Team int    `json:"team"`
	KStat
	Net int `json:"net"`
}

// KStat is a player's totals.
type KStat struct {
	Kills  int `json:"k"`
	Deaths int `json:"d"`
}

// Sync is some or all of the units at one tick.
type Sync struct {
	Tick  int64   `json:"tick"`
	Units []State `json:"lst"`
	Score
	Round int  `json:"rn"`
	Over  bool `json:"over"`
}

// State is one unit of a Sync.
type State struct {
	ID string `json:"id"`
	Pose
	Health int  `json:"hp"`
	Alive  bool `json:"al"`
}

// Hit is damage to a unit.
type Hit struct {
	Tick    int64  `json:"tick"`
	Shooter string `json:"s"` // empty for the environment
	Victim  string `json:"v"`
	Part    string `json:"part"`
	Pos     Vec    `json:"pos"`
	Damage  int    `json:"dmg"`
	Health  int    `json:"hp"`
	Fatal   Bit    `json:"fatal"`
	Shot    int64  `json:"fid"`
	Splash  Bit    `json:"splash"`
}

// Kill comes before the fatal Hit.
type Kill struct {
	Killer     string `json:"k"`
	Victim     string `json:"v"`
	KillerName string `json:"kn"`
	VictimName string `json:"vn"`
	Friendly   Bit    `json:"ff"`
	Self       Bit    `json:"sk"`
}

// HitReject refuses a HitRep. Reason is for the checks of a strict room.
type HitReject struct {
	Shot   int64  `json:"fid"`
	Far    Bit    `json:"far,omitempty"`
	Dead   Bit    `json:"dead,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// FireAck answers a Fire, unless the client is the judge.
type FireAck struct {
	Shot   int64  `json:"fid"`
	Origin Vec    `json:"o"`
	Dir    Vec    `json:"d"`
	OK     bool   `json:"ok"`
	Reason string `json:"reason"` // empty if OK
}

func (ModeMismatch) kind() string { return "modeMismatch" }
func (Kick) kind() string         { return "kick" }
func (Team) kind() string         { return "team" }
func (Roster) kind() string       { return "roster" }
func (PeerGone) kind() string     { return "peerGone" }
func (Judge) kind() string        { return "judge" }
func (PickStart) kind() string    { return "pickStart" }
func (PickList) kind() string     { return "pickList" }
func (PickCancel) kind() string   { return "pickCancel" }
func (Go) kind() string           { return "go" }
func (Rematch) kind() string      { return "rematch" }
func (Round) kind() string        { return "round" }
func (RoundEnd) kind() string     { return "rEnd" }
func (MatchEnd) kind() string     { return "matchEnd" }
func (Scoreboard) kind() string   { return "scoreboard" }
func (KStat) kind() string        { return "kstat" }
func (Sync) kind() string         { return "sync" }
func (Hit) kind() string          { return "hit" }
func (Kill) kind() string         { return "kill" }
func (HitReject) kind() string    { return "hitReject" }
func (FireAck) kind() string      { return "fireAck" }

// Host is the server's id. It has no unit.
const Host = "host"
