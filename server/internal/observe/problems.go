package observe

import (
	"slices"
	"strings"
	"sync"
)

// The bounds of [Problems]. A room keeps its first errors, which tend to cause the rest, and the oldest of all gives way.
const (
	maxProblemsOfRoom = 3
	maxRoomProblems   = 64
	maxProblemBytes   = 4096
)

// Problem is an error that a game's author has to mend.
type Problem struct {
	Game  string `json:"game"`
	Room  string `json:"room,omitempty"` // whose rules failed; empty for files that were not reloaded
	Error string `json:"error"`
	Count int    `json:"count"`
}

// Problems are those that a server has now. The zero value has none. Its methods are safe for concurrent use.
type Problems struct {
	mu      sync.Mutex
	ofFiles []Problem
	ofRooms []Problem
}

// All returns those of files, and then those of rooms.
func (p *Problems) All() []Problem {
	p.mu.Lock()
	defer p.mu.Unlock()
	return append(append([]Problem{}, p.ofFiles...), p.ofRooms...)
}

// SetOfFiles says why a game's files cannot be reloaded, or with nil that they can.
func (p *Problems) SetOfFiles(game string, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ofFiles = slices.DeleteFunc(p.ofFiles, func(old Problem) bool { return old.Game == game })
	if err != nil {
		p.ofFiles = append(p.ofFiles, Problem{Game: game, Error: shortened(err.Error()), Count: 1})
	}
}

// AddOfRoom notes a failure of a room's rules.
func (p *Problems) AddOfRoom(game, room, text string) {
	text = shortened(text)
	p.mu.Lock()
	defer p.mu.Unlock()
	others := 0
	for i := range p.ofRooms {
		known := &p.ofRooms[i]
		if known.Room != room {
			continue
		}
		if known.Error == text {
			known.Count++
			return
		}
		others++
	}
	if others == maxProblemsOfRoom {
		return
	}
	if len(p.ofRooms) == maxRoomProblems {
		p.ofRooms = slices.Delete(p.ofRooms, 0, 1)
	}
	p.ofRooms = append(p.ofRooms, Problem{Game: game, Room: room, Error: text, Count: 1})
}

// ForgetOfRooms drops the failures that a function picks.
func (p *Problems) ForgetOfRooms(picks func(Problem) bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ofRooms = slices.DeleteFunc(p.ofRooms, picks)
}

func shortened(text string) string {
	if len(text) <= maxProblemBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxProblemBytes], "") + "…"
}
