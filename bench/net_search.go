package bench

import "math"

const (
	// A server holds its clients if fewer of its ticks than this percentage are late.
	mostLatePercent = 1
	// Clients that fill their own cores and send fewer inputs a tick are not a full load.
	mostClientPercent = 95
	fewestInputs      = 0.9
)

// NetSearch is the outcome of a search for the most clients that a core holds with under
// 1% of its ticks late.
type NetSearch struct {
	Clients int `json:"clients"`
	// Limit is what stopped it: the "server", or else the "clients", whose own cores were
	// full, or [MaxNetClients] as "maximum". Unless it is the server, the core holds more.
	Limit  string     `json:"limit"`
	Probes []NetProbe `json:"probes"`
}

// NetProbe is one measurement of a search.
type NetProbe struct {
	Clients int `json:"clients"`
	NetFigures
}

// limit returns what failed in a measurement, if anything did.
func (f *NetFigures) limit() string {
	switch {
	case f.Late >= mostLatePercent:
		return "server"
	case f.ClientCores > mostClientPercent && f.Up.Messages < fewestInputs:
		return "clients"
	case f.Dropped > 0:
		return "server"
	}
	return ""
}

// searchCapacity doubles the clients, from a number whose figures it has, until they are too
// many. It then halves the gap until that is a room, or a twentieth.
func searchCapacity(clients int, f NetFigures, measure func(clients int) (NetFigures, error)) (_ *NetSearch, err error) {
	s := &NetSearch{Limit: "maximum"}
	tooMany := math.MaxInt
	for {
		s.Probes = append(s.Probes, NetProbe{clients, f})
		if limit := f.limit(); limit != "" {
			s.Limit = limit
			tooMany = clients
		} else {
			s.Clients = clients
		}
		clients = min(2*s.Clients+botsInRoom-1, MaxNetClients)
		if tooMany < math.MaxInt {
			clients = (s.Clients + tooMany + botsInRoom - 1) / 2
		}
		clients -= clients % botsInRoom
		if clients <= s.Clients || clients >= tooMany || tooMany-s.Clients <= s.Clients/20 {
			return s, nil
		}
		f, err = measure(clients)
		if err != nil {
			return nil, err
		}
	}
}
