package watchdog

import (
	"runtime/metrics"
	"time"
)

// usage is what the whole process uses.
type usage struct {
	processor time.Duration // since it started
	busy      int           // goroutines that run or wait for a core, but for the one that asks
	heap      uint64        // bytes of objects, with the garbage that has not been collected
}

// samples are reused, since one round runs at a time.
var samples = []metrics.Sample{
	{Name: "/sched/goroutines/running:goroutines"},
	{Name: "/sched/goroutines/runnable:goroutines"},
	{Name: "/memory/classes/heap/objects:bytes"},
}

func readUsage() usage {
	metrics.Read(samples)
	return usage{
		processor: processorTime(),
		busy:      int(samples[0].Value.Uint64()+samples[1].Value.Uint64()) - 1,
		heap:      samples[2].Value.Uint64(),
	}
}
