package message

// PlayRequest is the body of POST /play, which asks for seats. Its zero value asks for one in the server's main game.
type PlayRequest struct {
	Game  string `json:"game,omitempty"`  // the name of one of the server's
	Party int    `json:"party,omitempty"` // how many seats, in one room and on one team; zero is one, or one for each of Players
	// KeysOnly says that each player will show its key. Otherwise a client from the caller's address takes a seat without one.
	KeysOnly bool `json:"keysOnly,omitempty"`
	// Open, if false, asks only for a room that is open already.
	Open *bool `json:"open,omitempty"`

	// Only the game's backend may give these.
	Players []string       `json:"players,omitempty"` // the ids in the tickets that will take the seats
	Params  map[string]any `json:"params,omitempty"`  // of the room; requests with different ones never share a room
}

// PlayAnswer is what POST /play returns.
type PlayAnswer struct {
	Room        Descriptor `json:"room"`
	Address     string     `json:"address"`     // of the room's descriptor; empty if the server has no TCP side
	Team        int        `json:"team"`        // from 1, or 0 if the rules will decide
	Seats       []string   `json:"seats"`       // the key of each, which is a secret
	HoldSeconds float64    `json:"holdSeconds"` // for how long they are held
}
