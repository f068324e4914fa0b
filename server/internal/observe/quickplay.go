package observe

import "github.com/prometheus/client_golang/prometheus"

// playMetrics are those of quick play.
type playMetrics struct {
	requests    *prometheus.CounterVec
	roomsOpened prometheus.Counter
	heldSeats   prometheus.Gauge
	endedSeats  *prometheus.CounterVec
}

func newPlayMetrics(add factory) playMetrics {
	return playMetrics{
		requests:    add.counters("play_requests_total", "Calls of POST /play.", "result"),
		roomsOpened: add.counter("play_rooms_opened_total", "Rooms that quick play has opened."),
		heldSeats:   add.auto.NewGauge(prometheus.GaugeOpts{Name: "play_held_seats", Help: "Seats that quick play is holding."}),
		endedSeats:  add.counters("play_seats_total", "Seats that quick play has held, by what became of them.", "outcome"),
	}
}

// PlayRequested counts a call of POST /play.
func (m *Metrics) PlayRequested(result string) { m.play.requests.WithLabelValues(result).Inc() }

// PlayRoomOpened counts a room that quick play has opened.
func (m *Metrics) PlayRoomOpened() { m.play.roomsOpened.Inc() }

// SeatsHeld counts seats that quick play has begun to hold.
func (m *Metrics) SeatsHeld(seats int) { m.play.heldSeats.Add(float64(seats)) }

// SeatsEnded counts seats that it no longer holds.
func (m *Metrics) SeatsEnded(outcome string, seats int) {
	m.play.heldSeats.Sub(float64(seats))
	m.play.endedSeats.WithLabelValues(outcome).Add(float64(seats))
}
