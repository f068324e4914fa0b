package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/hindsight/hindsight/client/bot"
	"github.com/hindsight/hindsight/weapons"
)

type botsReport struct {
	Joined  int `json:"joined"`
	Shots   int `json:"shots"`
	Acks    int `json:"acks"`
	Hits    int `json:"hits"`
	Refused int `json:"refused"`
	Clamped int `json:"clamped"`
	Kills   int `json:"kills"`
	Deaths  int `json:"deaths"`
	Falls   int `json:"falls"`
	Matches int `json:"matches"`

	Pickups  int `json:"pickups"`
	Captures int `json:"captures"`

	Results map[string]int `json:"results"` // of the acks, by name

	SendRate        float64 `json:"send_rate_hz"`
	UpdBytesMean    float64 `json:"upd_bytes_mean"`
	UpdBytesMax     float64 `json:"upd_bytes_max"`
	SyncBytesMean   float64 `json:"sync_bytes_mean"`
	SyncBytesMax    float64 `json:"sync_bytes_max"`
	EventBytesMean  float64 `json:"event_bytes_mean"`
	RTTMean         float64 `json:"rtt_ms_mean"`
	InputAgeMean    float64 `json:"input_age_ms_mean"`
	InputAgeMax     float64 `json:"input_age_ms_max"`
	FacingErrorMean float64 `json:"facing_error_deg_mean"`
	FacingErrorMax  float64 `json:"facing_error_deg_max"`
	Corrections     int     `json:"corrections"`
	CorrectionMean  float64 `json:"correction_m_mean"`
	CorrectionMax   float64 `json:"correction_m_max"`
}

func (c *botsCmd) show(con console, t bot.Report, count int) error {
	r := botsReport{
		Joined:  t.Joined,
		Shots:   t.Shots,
		Acks:    t.Acks,
		Hits:    t.Results[weapons.Hit] + t.Landings,
		Clamped: t.Clamped,
		Kills:   t.Kills,
		Deaths:  t.Deaths,
		Falls:   t.Falls,
		Matches: t.Matches,
		Results: map[string]int{},

		Pickups:  t.Pickups,
		Captures: t.Captures,

		SendRate:        float64(t.UpdBytes.Count) / max(t.Played, time.Millisecond).Seconds(),
		UpdBytesMean:    t.UpdBytes.Mean(),
		UpdBytesMax:     t.UpdBytes.Max,
		SyncBytesMean:   t.SyncBytes.Mean(),
		SyncBytesMax:    t.SyncBytes.Max,
		EventBytesMean:  t.EventBytes.Mean(),
		RTTMean:         1000 * t.RTT.Mean(),
		InputAgeMean:    1000 * t.InputAge.Mean(),
		InputAgeMax:     1000 * t.InputAge.Max,
		FacingErrorMean: t.FacingError.Mean(),
		FacingErrorMax:  t.FacingError.Max,
		Corrections:     t.Correction.Count,
		CorrectionMean:  t.Correction.Mean(),
		CorrectionMax:   t.Correction.Max,
	}
	if t.Warning != "" {
		_, _ = fmt.Fprintln(con.err, "warning:", t.Warning)
	}
	var results []string
	for i, count := range t.Results {
		if result := weapons.Result(i); count > 0 {
			r.Results[result.String()] += count
			results = append(results, fmt.Sprint(count, " ", result))
			if result.Refused() {
				r.Refused += count
			}
		}
	}
	return show(con.out, c.JSON, r,
		line("joined", "%d of %d", r.Joined, count),
		line("shots", "%d, %d acked, %d refused, %d clamped", r.Shots, r.Acks, r.Refused, r.Clamped),
		line("results", "%s", cmp.Or(strings.Join(results, ", "), "none")),
		line("hits", "%d", r.Hits),
		line("kills", "%d", r.Kills),
		line("deaths", "%d, %d of them falls", r.Deaths, r.Falls),
		line("pickups", "%d", r.Pickups),
		line("captures", "%d", r.Captures),
		line("matches ended", "%d", r.Matches),
		line("upd", "%.1f a second, mean %.1f B, max %.0f B", r.SendRate, r.UpdBytesMean, r.UpdBytesMax),
		line("sync", "mean %.1f B, max %.0f B", r.SyncBytesMean, r.SyncBytesMax),
		line("event", "mean %.1f B", r.EventBytesMean),
		line("round trip", "mean %.0f ms", r.RTTMean),
		line("input age", "mean %.0f ms, max %.0f ms", r.InputAgeMean, r.InputAgeMax),
		line("facing error", "mean %.2f°, max %.2f°", r.FacingErrorMean, r.FacingErrorMax),
		line("corrections", "%d, mean %.3f m, max %.3f m", r.Corrections, r.CorrectionMean, r.CorrectionMax),
	)
}
