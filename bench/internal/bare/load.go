// Package bare is the baseline that a game server is measured against: servers that exchange
// datagrams with their clients every tick, and do nothing else. They use their libraries in
// the plain way, and live as long as their process.
package bare

// A Load is the datagrams that go one way.
type Load struct {
	PerTick float64
	Size    int
}

// in returns how many go in a tick, from 1 on.
func (l Load) in(tick int64) int {
	return int(float64(tick)*l.PerTick) - int(float64(tick-1)*l.PerTick)
}
