package server

import (
	"errors"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport"
)

// metrics are a server's, summed over its rooms. No label takes a value that a client
// or a room chooses, so their number is bounded.
type metrics struct {
	registry *prometheus.Registry

	tick, rtt, loss, inputAge, rewind prometheus.Histogram
	late, shed                        prometheus.Counter
	in, out                           [2]prometheus.Counter // by channel

	verdicts, clamps, refusals, refusedConnections, losses *prometheus.CounterVec

	adminRefusals  *prometheus.CounterVec
	refusedOrigins prometheus.Counter
}

// traffic is what a room has moved since its last tick was counted.
type traffic struct {
	in, out       [2]int // bytes, by channel
	shed, counted uint64 // snapshots, since the room began
}

func newMetrics(s *Server) *metrics {
	m := &metrics{registry: prometheus.NewRegistry()}
	m.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(prometheus.WrapRegistererWithPrefix("hindsight_", m.registry))
	histogram := func(name, help string, buckets ...float64) prometheus.Histogram {
		return add.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets})
	}
	counters := func(name, help string, labels ...string) *prometheus.CounterVec {
		return add.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	gauge := func(name, help string, read func(Status) int) {
		add.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(read(s.Status())) })
	}
	delays := []float64{0.01, 0.025, 0.05, 0.075, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.6, 1}

	m.tick = histogram("tick_seconds", "How long a room's tick took.", prometheus.ExponentialBuckets(25e-6, 2, 12)...)
	m.late = counters("late_ticks_total", "Ticks that started a whole tick late, or more.").WithLabelValues()
	m.shed = counters("shed_snapshots_total", "Rounds of snapshots that a late room left out.").WithLabelValues()
	m.rtt = histogram("rtt_seconds", "Each session's round trip, once a second.", delays...)
	m.loss = histogram("loss_ratio", "Each session's share of lost packets, once a second.", 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2)
	m.inputAge = histogram("input_age_seconds", "From sending an input to running it, for each player once a second.", delays...)
	m.rewind = histogram("rewind_seconds", "How far back the view of each fired shot was.", delays...)
	bytes := counters("bytes_total", "Bytes of payload.", "direction", "channel")
	for ch, name := range [...]string{transport.Datagram: "datagram", transport.Event: "event"} {
		m.in[ch] = bytes.WithLabelValues("in", name)
		m.out[ch] = bytes.WithLabelValues("out", name)
	}
	m.verdicts = counters("verdicts_total", "Shots and claims, with the reason for one that was refused or did not settle.", "result", "reason")
	m.clamps = counters("clamps_total", "Fired shots whose view was changed.", "reason")
	m.refusals = counters("refusals_total", "Messages that a room did not act on, hellos included.", "reason")
	m.refusedConnections = counters("connections_refused_total", "Connections beyond a limit.", "kind", "limit")
	m.adminRefusals = counters("admin_refusals_total", "Requests that did not reach an admin route.", "reason")
	m.adminRefusals.WithLabelValues(string(refusedWrong)) // so that an alert sees the first rise
	m.refusedOrigins = counters("origins_refused_total", "Requests from pages whose origin is not allowed.").WithLabelValues()
	m.losses = counters("connections_lost_total", "Sessions that ended without a close.", "reason")

	s.addRecordingMetrics(add)

	flag := map[bool]int{true: 1}
	gauge("rooms", "Rooms that were opened at run time.", func(s Status) int { return s.Rooms })
	gauge("players", "Players and spectators from the network.", func(s Status) int { return s.Players })
	gauge("sessions", "Open sessions, seated or not.", func(s Status) int { return s.Sessions })
	gauge("overloaded", "1 while new players are refused for late ticks.", func(s Status) int { return flag[s.Overloaded] })
	gauge("draining", "1 once the server is draining.", func(s Status) int { return flag[s.Draining] })
	add.NewGaugeFunc(
		prometheus.GaugeOpts{Name: "certificate_expiry_timestamp_seconds", Help: "When the certificate in use expires, in Unix time."},
		func() float64 { return float64(s.certificates.expiry().Unix()) },
	)
	return m
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

func (m *metrics) hooks(rate sim.Rate) room.Hooks {
	return room.Hooks{
		Refused: func(_ *room.Conn, why room.Refusal) { m.refusals.WithLabelValues(why.String()).Inc() },
		Judged: func(v *verdict.Verdict) {
			m.verdicts.WithLabelValues(string(v.Result()), v.Reason()).Inc()
			if v.Claim != nil || v.Refusal.Refused() || v.Shooter.ID == "" {
				return
			}
			m.rewind.Observe(rate.Duration(v.Rewind).Seconds())
			if v.Clamp != history.Unclamped {
				m.clamps.WithLabelValues(v.Clamp.String()).Inc()
			}
		},
	}
}

func (m *metrics) ticked(took time.Duration, late bool, t *traffic) {
	m.tick.Observe(took.Seconds())
	if late {
		m.late.Inc()
	}
	for ch := range t.in {
		m.in[ch].Add(float64(t.in[ch]))
		m.out[ch].Add(float64(t.out[ch]))
	}
	m.shed.Add(float64(t.shed - t.counted))
	*t = traffic{shed: t.shed, counted: t.shed}
}

func (m *metrics) sample(c *room.Conn, link *transport.Stats) {
	m.rtt.Observe(link.RTT.Seconds())
	m.loss.Observe(link.Loss)
	if age := c.InputAge(); age > 0 {
		m.inputAge.Observe(age.Seconds())
	}
}

func (m *metrics) lost(err error) {
	reason := "broken"
	if errors.Is(err, transport.ErrTimeout) {
		reason = "timeout"
	} else if errors.Is(err, transport.ErrBacklog) {
		reason = "backlog"
	}
	m.losses.WithLabelValues(reason).Inc()
}
