package observe

import (
	"errors"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/internal/outbox"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport"
)

// Metrics are a server's, summed over its rooms. No label takes a value that a client
// or a room chooses, so their number is bounded. The methods are safe for concurrent use.
type Metrics struct {
	registry *prometheus.Registry

	tickTime        prometheus.Histogram
	lateTicks       prometheus.Counter
	shedSnapshots   prometheus.Counter
	excessBytes     prometheus.Counter
	sightTests      prometheus.Counter
	sightFailedOpen prometheus.Counter

	rtt                prometheus.Histogram
	loss               prometheus.Histogram
	inputAge           prometheus.Histogram
	bytesIn, bytesOut  [2]prometheus.Counter // by channel
	refusedMessages    *prometheus.CounterVec
	refusedConnections *prometheus.CounterVec
	lostConnections    *prometheus.CounterVec

	rewind   prometheus.Histogram
	verdicts *prometheus.CounterVec
	clamps   *prometheus.CounterVec

	adminRefusals  *prometheus.CounterVec
	refusedOrigins prometheus.Counter
	stateFailures  prometheus.Counter

	play playMetrics
}

// Gauges are the values that the rest of the server keeps, and that a scrape reads.
type Gauges struct {
	Rooms, Players, Sessions int
	Overloaded, Draining     bool
	CertificateExpiry        time.Time
	Recordings               replay.FolderStats
	Results                  outbox.Stats
}

// TickStats describe one tick of a room.
type TickStats struct {
	Took              time.Duration
	Late              bool
	BytesIn, BytesOut [2]int // of payload since the last tick, by channel
	ShedSnapshots     uint64
	ExcessBytes       uint64 // of snapshots, beyond the budgets of their clients
	Sight             room.SightStats
}

// NewMetrics registers every metric. It calls read only during a scrape.
func NewMetrics(log *Log, read func() Gauges) *Metrics {
	m := &Metrics{registry: prometheus.NewRegistry()}
	m.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := factory{promauto.With(prometheus.WrapRegistererWithPrefix("hindsight_", m.registry))}
	delays := []float64{0.01, 0.025, 0.05, 0.075, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.6, 1}

	m.tickTime = add.histogram("tick_seconds", "How long a room's tick took.", prometheus.ExponentialBuckets(25e-6, 2, 12)...)
	m.lateTicks = add.counter("late_ticks_total", "Ticks that started a whole tick late, or more.")
	m.shedSnapshots = add.counter("shed_snapshots_total", "Rounds of snapshots that a late room left out.")
	m.excessBytes = add.counter("snapshot_excess_bytes_total", "Bytes of snapshots beyond their clients' budgets, second by second.")
	m.sightTests = add.counter("sight_tests_total", "Decisions on whether a player sees a body.")
	m.sightFailedOpen = add.counter("sight_failed_open_total", "Bodies sent to a player untested, for want of budget.")

	m.rtt = add.histogram("rtt_seconds", "Each session's round trip, once a second.", delays...)
	m.loss = add.histogram("loss_ratio", "Each session's share of lost packets, once a second.", 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2)
	m.inputAge = add.histogram("input_age_seconds", "From sending an input to running it, for each player once a second.", delays...)
	bytes := add.counters("bytes_total", "Bytes of payload.", "direction", "channel")
	for ch, name := range [...]string{transport.Datagram: "datagram", transport.Event: "event"} {
		m.bytesIn[ch] = bytes.WithLabelValues("in", name)
		m.bytesOut[ch] = bytes.WithLabelValues("out", name)
	}
	m.refusedMessages = add.counters("refusals_total", "Messages that a room did not act on, hellos included.", "reason")
	m.refusedConnections = add.counters("connections_refused_total", "Connections beyond a limit.", "kind", "limit")
	m.lostConnections = add.counters("connections_lost_total", "Sessions that ended without a close.", "reason")

	m.rewind = add.histogram("rewind_seconds", "How far back the view of each fired shot was.", delays...)
	m.verdicts = add.counters("verdicts_total",
		"Shots and claims, with the reason for one that was refused or did not settle.", "result", "reason")
	m.clamps = add.counters("clamps_total", "Fired shots whose view was changed.", "reason")

	m.adminRefusals = add.counters("admin_refusals_total", "Requests that did not reach an admin route.", "reason")
	m.refusedOrigins = add.counter("origins_refused_total", "Requests from pages whose origin is not allowed.")
	m.stateFailures = add.counter("state_failures_total",
		"Bans and tickets that could not be saved, and failed readings of the state folder.")
	add.counterFunc("log_lines_dropped_total", "Lines that the log did not take in time.",
		func() int64 { return int64(log.queue.Dropped()) })

	m.play = newPlayMetrics(add)
	addGauges(add, read)
	addResults(add, func() outbox.Stats { return read().Results })
	return m
}

func addGauges(add factory, read func() Gauges) {
	flag := map[bool]int64{true: 1}
	add.gaugeFunc("rooms", "Rooms that were opened at run time.", func() int64 { return int64(read().Rooms) })
	add.gaugeFunc("players", "Players and spectators from the network.", func() int64 { return int64(read().Players) })
	add.gaugeFunc("sessions", "Open sessions, seated or not.", func() int64 { return int64(read().Sessions) })
	add.gaugeFunc("overloaded", "1 while new players are refused for late ticks.", func() int64 { return flag[read().Overloaded] })
	add.gaugeFunc("draining", "1 once the server is draining.", func() int64 { return flag[read().Draining] })
	add.gaugeFunc("certificate_expiry_timestamp_seconds", "When the certificate in use expires, in Unix time.",
		func() int64 { return read().CertificateExpiry.Unix() })

	add.gaugeFunc("recordings_bytes", "What the folder's recordings take.", func() int64 { return read().Recordings.Bytes })
	add.counterFunc("recordings_lost_total", "Recordings that were cut short, or not written at all.",
		func() int64 { return read().Recordings.Lost })
	add.counterFunc("recordings_deleted_total", "Recordings that were deleted to make room.",
		func() int64 { return read().Recordings.Deleted })
}

func addResults(add factory, read func() outbox.Stats) {
	add.gaugeFunc("results_pending", "Results that the backend has yet to take.", func() int64 { return read().Pending })
	add.gaugeFunc("results_unsaved", "Pending results that are only in memory.", func() int64 { return read().Unsaved })
	add.gaugeFunc("results_oldest_seconds", "The age of the oldest pending result.", func() int64 { return int64(read().Oldest.Seconds()) })
	add.counterFunc("results_posted_total", "Results that the backend has taken.", func() int64 { return read().Posted })
	add.counterFunc("results_failures_total", "Posts that failed, and are to be tried again.", func() int64 { return read().Failures })
	add.counterFunc("results_refused_total", "Results that were set aside, and are posted no more.", func() int64 { return read().Refused })
	add.counterFunc("results_lost_total", "Results that were neither posted nor kept.", func() int64 { return read().Lost })
}

// Handler answers a scrape.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

// RoomHooks returns hooks that count a room's refusals and verdicts.
func (m *Metrics) RoomHooks(rate func() sim.Rate) room.Hooks {
	return room.Hooks{
		Refused: func(_ *room.Conn, why refusal.Reason) { m.refusedMessages.WithLabelValues(why.String()).Inc() },
		Judged: func(v *verdict.Verdict) {
			m.verdicts.WithLabelValues(string(v.Result()), v.Reason()).Inc()
			firedByPlayer := v.Claim == nil && !v.Refusal.Refused() && v.Shooter.ID != ""
			if !firedByPlayer {
				return
			}
			m.rewind.Observe(rate().Duration(v.Rewind).Seconds())
			if v.Clamp != history.Unclamped {
				m.clamps.WithLabelValues(v.Clamp.String()).Inc()
			}
		},
	}
}

// Ticked counts a tick.
func (m *Metrics) Ticked(tick TickStats) {
	m.tickTime.Observe(tick.Took.Seconds())
	if tick.Late {
		m.lateTicks.Inc()
	}
	for ch := range tick.BytesIn {
		m.bytesIn[ch].Add(float64(tick.BytesIn[ch]))
		m.bytesOut[ch].Add(float64(tick.BytesOut[ch]))
	}
	m.shedSnapshots.Add(float64(tick.ShedSnapshots))
	m.excessBytes.Add(float64(tick.ExcessBytes))
	m.sightTests.Add(float64(tick.Sight.Tested))
	m.sightFailedOpen.Add(float64(tick.Sight.FailedOpen))
}

// SampleLink is for each session once a second. inputAge is 0 for a client that sends no inputs.
func (m *Metrics) SampleLink(link *transport.Stats, inputAge time.Duration) {
	m.rtt.Observe(link.RTT.Seconds())
	m.loss.Observe(link.Loss)
	if inputAge > 0 {
		m.inputAge.Observe(inputAge.Seconds())
	}
}

// ConnectionLost counts a session that has ended with an error.
func (m *Metrics) ConnectionLost(err error) {
	reason := "broken"
	if errors.Is(err, transport.ErrTimeout) {
		reason = "timeout"
	} else if errors.Is(err, transport.ErrBacklog) {
		reason = "backlog"
	}
	m.lostConnections.WithLabelValues(reason).Inc()
}

// ConnectionRefused counts a connection that was beyond a limit.
func (m *Metrics) ConnectionRefused(kind, limit string) {
	m.refusedConnections.WithLabelValues(kind, limit).Inc()
}

// AdminRefusals returns the counter of the admin requests that were refused for a reason.
// A scrape shows it from the first call on.
func (m *Metrics) AdminRefusals(reason string) prometheus.Counter {
	return m.adminRefusals.WithLabelValues(reason)
}

// OriginRefused counts a request from a page whose origin is not allowed.
func (m *Metrics) OriginRefused() { m.refusedOrigins.Inc() }

// StateFailed counts a failure to read or write the state folder.
func (m *Metrics) StateFailed() { m.stateFailures.Inc() }
