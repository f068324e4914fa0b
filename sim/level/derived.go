package level

import "sync"

// derived is what others have worked out from a level, and share.
type derived struct {
	mu     sync.Mutex
	values []derivedValue
}

type derivedValue struct {
	layer *Level
	value any
}

// Derive returns what build makes of a level. It calls build once for each level, layer and type T, and from then on
// returns the same value, so that the rooms of a level share it. Nobody may change that. build must not call Derive.
func Derive[T any](l *Level, build func(*Level) T) T {
	d := l.derived
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, known := range d.values {
		if value, ok := known.value.(T); ok && known.layer == l {
			return value
		}
	}
	value := build(l)
	d.values = append(d.values, derivedValue{l, value})
	return value
}
