package transport

import (
	"math"
	"sync/atomic"
)

// lossMemory is the number of packets over which a loss fades to a third of its weight:
// four seconds at 64 a second.
const lossMemory = 256

// A lossMeter estimates the share of recent packets that were lost. One goroutine updates it, and any may read it.
//
// QUIC's count of packets sent includes bare acknowledgements, whose loss it does not count. The packets
// that a session's writes would fill leave those out, but several writes can share one. The smaller is used.
type lossMeter struct {
	share atomic.Uint64 // the bits of a float64

	totalSent, totalLost uint64  // QUIC's counts at the last update
	sent, filled, lost   float64 // packets, the older the lighter
}

// update takes QUIC's counts, and the bytes that it has been given since the last call.
func (m *lossMeter) update(totalSent, totalLost uint64, written int) {
	sent := float64(totalSent - m.totalSent)
	lost := float64(int64(totalLost - m.totalLost)) // negative if a packet was only overtaken
	m.totalSent = totalSent
	m.totalLost = totalLost

	fade := math.Pow(1-1.0/lossMemory, sent)
	m.sent = m.sent*fade + sent
	m.filled = m.filled*fade + math.Ceil(float64(written)/initialPacketSize)
	m.lost = max(m.lost*fade+lost, 0)
	m.share.Store(math.Float64bits(min(m.lost/max(min(m.sent, m.filled), 1), 1)))
}

func (m *lossMeter) loss() float64 { return math.Float64frombits(m.share.Load()) }
