package message

// Descriptor describes a room to those who want to join it. It is what GET
// /rooms/{room} returns as JSON.
type Descriptor struct {
	Name       string   `json:"name"`
	Game       string   `json:"gm"`
	Dialect    string   `json:"dialect"`
	Judge      string   `json:"judge"`   // text, so that a later release may have more
	Players    int      `json:"players"` // seats taken: by bots too, and by spectators if MaxPlayers is all 128
	MaxPlayers int      `json:"maxPlayers"`
	Tickets    bool     `json:"tickets"`       // it admits only those who have one
	URL        string   `json:"url"`           // for WebTransport
	WSURL      string   `json:"wsUrl"`         // for WebSocket; empty when the server offers none
	CertHashes []string `json:"certHashes"`    // hex SHA-256 of the certificates to trust
	Level      string   `json:"level"`         // the hash to fetch from /levels/
	Map        string   `json:"map,omitempty"` // its name, in a binary game that lists maps
	Models     Models   `json:"models,omitzero"`

	Bots       int `json:"bots"` // the server's own
	Spectators int `json:"spectators"`
	Free       int `json:"free"` // how many more people could play: a bot's seat is free, and a held one is not
}

// Models has the hashes of the GLB files that a room can be drawn with, to fetch from /models/.
type Models struct {
	Level string            `json:"level,omitempty"`
	Kinds map[string]string `json:"kinds,omitempty"` // by the name of a kind of body
}
