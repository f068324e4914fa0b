// Package result is how a match came out, as a server gives it to a Go program and posts it to a
// backend. A backend in Go checks a post with [Secret.Verify]. docs/results.md is the guide.
package result

import "time"

// Result is one match. Nothing else keeps its maps and slices.
type Result struct {
	// ID is unique to the match, and is the same each time that the result is posted.
	ID     string `json:"id"`
	Server string `json:"server"` // its name in tickets; empty without them
	Room   string `json:"room"`
	Game   string `json:"game"`
	// Level is the name of the map, if the game lists any.
	Level     string         `json:"level"`
	LevelHash string         `json:"level_hash"`
	Params    map[string]any `json:"params"`

	StartedAt time.Time `json:"started_at"`
	EndedAt   time.Time `json:"ended_at"`
	Outcome   Outcome   `json:"outcome"`
	// Winner is nil for a draw, and for every outcome but [Finished].
	Winner *Winner `json:"winner"`

	// Players has everyone who took part, once each, in the order of their coming. Spectators are not among them.
	// A guest, who has neither a ticket nor a legacy id, is a new player at each visit.
	Players []Player `json:"players"`
	// PlayersOmitted is how many leavers were left out to keep to [MaxPlayers]. They are those who played least.
	PlayersOmitted int `json:"players_omitted"`
	// State is the room's, which has the score of a built-in mode.
	State map[string]string `json:"state"`
}

// MaxPlayers is the most that a [Result] lists.
const MaxPlayers = 1024

// Outcome is why a match ended.
type Outcome string

// The outcomes. Only with Finished did the rules end the match.
const (
	Finished  Outcome = "finished"
	Abandoned Outcome = "abandoned" // every player left
	Restarted Outcome = "restarted" // the next match began in its place
	Replaced  Outcome = "replaced"  // the level changed, or the game was reloaded
	Closed    Outcome = "closed"    // the room was closed
	Stopped   Outcome = "stopped"   // the server stopped
	Crashed   Outcome = "crashed"   // the rules panicked, or never returned
)

// Winner is a team, a player, or both.
type Winner struct {
	Team   int    `json:"team,omitempty"`
	Player string `json:"player,omitempty"` // a [Player.ID]
}

// Player is one player's part in a match.
type Player struct {
	// ID is the one in its ticket, if Verified. Otherwise it is the one that a legacy client chose,
	// or one such as "guest-2" or "bot-3" that holds only within this result.
	ID       string `json:"id"`
	Verified bool   `json:"verified"`
	Name     string `json:"name"`
	Bot      bool   `json:"bot"` // it played from inside the server
	// Number is the id by which the rules last knew it. A leaver's may have gone to another.
	Number int `json:"number"`
	Team   int `json:"team"` // its last; 0 for none

	// Kills, Deaths and Seconds are summed over all its visits.
	Kills   int     `json:"kills"`
	Deaths  int     `json:"deaths"`
	Seconds float64 `json:"seconds"`
	// Fields are the game's player fields, hidden ones too, as they were when the match ended or it last left.
	Fields map[string]any `json:"fields"`

	JoinedAt time.Time `json:"joined_at"`
	// LeftAt is nil for a player who was there at the end.
	LeftAt *time.Time `json:"left_at"`
	// Rejoins is how often it left and came back. Resuming a seat does not count.
	Rejoins int `json:"rejoins"`
	// Away means that at the end it had lost its connection, and its seat was still held.
	Away bool `json:"away"`
}
