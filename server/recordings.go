package server

import (
	"github.com/hindsight/hindsight/server/internal/observe"
	"github.com/hindsight/hindsight/server/replay"
)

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
	}
}
