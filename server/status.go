package server

import (
	"github.com/hindsight/hindsight/server/internal/observe"
	"github.com/hindsight/hindsight/server/replay"
)

// Status is how a server stands.
type Status struct {
	Rooms    int `json:"rooms"` // that OpenRoom has opened
	MaxRooms int `json:"max_rooms"`
	Players  int `json:"players"` // seated from the network, in all rooms
	Sessions int `json:"sessions"`

	Healthy    bool `json:"healthy"` // no room has been stuck in one tick for 5 s
	Draining   bool `json:"draining"`
	Overloaded bool `json:"overloaded"` // most ticks of the last seconds started late

	// RecordingsLost counts the recordings that were cut short, or not written at all.
	RecordingsLost int64 `json:"recordings_lost"`
	// ResultsPending counts the results that the backend has yet to take.
	ResultsPending int64 `json:"results_pending"`

	// CertHashes are those by which clients can trust the server: of its self-signed certificate, of
	// the next, and of one from files. There are none under a public authority.
	CertHashes []string `json:"certHashes"`
}

// Status returns how the server stands. It waits for no room.
func (s *Server) Status() Status {
	status := Status{
		MaxRooms:       s.limits.Rooms,
		Sessions:       s.sessions.Count(),
		Healthy:        s.rooms.Healthy(),
		Draining:       s.rooms.Draining(),
		Overloaded:     s.rooms.Overloaded(),
		RecordingsLost: s.recordingStats().Lost,
		ResultsPending: s.results.stats().Pending,
		CertHashes:     s.certificates.Hashes(),
	}
	for _, h := range s.rooms.List() {
		status.Players += h.RemotePlayers()
		if !h.Permanent() {
			status.Rooms++
		}
	}
	return status
}

// recordingStats returns zeros for a server that does not record.
func (s *Server) recordingStats() replay.FolderStats {
	if s.recordings == nil {
		return replay.FolderStats{}
	}
	return s.recordings.Stats()
}

func (s *Server) gauges() observe.Gauges {
	status := s.Status()
	return observe.Gauges{
		Rooms:             status.Rooms,
		Players:           status.Players,
		Sessions:          status.Sessions,
		Overloaded:        status.Overloaded,
		Draining:          status.Draining,
		CertificateExpiry: s.certificates.Expiry(),
		Recordings:        s.recordingStats(),
		Results:           s.results.stats(),
	}
}
