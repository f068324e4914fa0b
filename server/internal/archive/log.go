package archive

// Queue holds up to a fixed number of items, the oldest first.
type Queue[T any] struct {
	items      []T
	first, len int
}

// NewQueue returns an empty queue with room for some items.
func NewQueue[T any](room int) Queue[T] { return Queue[T]{items: make([]T, room)} }

// Len returns how many items it has.
func (q *Queue[T]) Len() int { return q.len }

// Full reports whether it has no room for another.
func (q *Queue[T]) Full() bool { return q.len == len(q.items) }

// At returns an item, of which 0 is the oldest.
func (q *Queue[T]) At(i int) *T { return &q.items[(q.first+i)%len(q.items)] }

// Push adds an item to a queue that is not full.
func (q *Queue[T]) Push(item T) {
	*q.At(q.len) = item
	q.len++
}

// Pop removes the oldest item.
func (q *Queue[T]) Pop() {
	q.first = (q.first + 1) % len(q.items)
	q.len--
}

// Log holds the latest encoded events, the oldest first, each with a note of its owner's.
type Log[Note any] struct {
	entries Queue[entry[Note]]
	bytes   []byte
	end     int // of the newest event, counted from the first byte ever written
}

type entry[Note any] struct {
	note        Note
	start, size int
}

// NewLog returns an empty log with room for some events, of some bytes together.
func NewLog[Note any](events, bytes int) Log[Note] {
	return Log[Note]{entries: NewQueue[entry[Note]](events), bytes: make([]byte, bytes)}
}

// Add keeps a copy of an event that is no larger than the log, and forgets as many of the oldest as it must.
func (l *Log[Note]) Add(note Note, event []byte) {
	start := l.end
	if left := len(l.bytes) - start%len(l.bytes); left < len(event) { // so that no event is in two pieces
		start += left
	}
	l.end = start + len(event)
	for l.entries.Full() || l.Len() > 0 && l.end-l.entries.At(0).start > len(l.bytes) {
		l.entries.Pop()
	}
	copy(l.bytes[start%len(l.bytes):], event)
	l.entries.Push(entry[Note]{note: note, start: start, size: len(event)})
}

// Grow doubles its room, up to the most events and bytes, if it would otherwise forget an event
// in order to add one of a size. Events that At has returned stay valid.
func (l *Log[Note]) Grow(size, mostEvents, mostBytes int) {
	events := len(l.entries.items)
	if l.entries.Full() {
		events = min(2*events, mostEvents)
	}
	needed := l.needed(size)
	bytes := len(l.bytes)
	for bytes < min(needed, mostBytes) {
		bytes = min(2*bytes, mostBytes)
	}
	if events != len(l.entries.items) || bytes != len(l.bytes) {
		l.resize(events, bytes)
	}
}

// Reserve adds room for bytes, if it would otherwise forget an event for lack of those in order to add one of
// a size. It then has a quarter more than it would need if it were full of events of the mean size.
func (l *Log[Note]) Reserve(size int) {
	needed := l.needed(size)
	if needed <= len(l.bytes) {
		return
	}
	events := len(l.entries.items)
	counted := max(l.Len()+1, events/4) // since the first few may be unlike the rest
	whenFull := max(needed*events/counted, needed)
	l.resize(events, whenFull+whenFull/4)
}

// needed returns the bytes that hold its events and one more of a size.
func (l *Log[Note]) needed(size int) int {
	needed := 2 * size // since the end of the memory may be skipped
	if l.Len() > 0 {
		needed += l.end - l.entries.At(0).start
	}
	return needed
}

func (l *Log[Note]) resize(events, bytes int) {
	grown := NewLog[Note](events, bytes)
	for i := range l.Len() {
		note, event := l.At(i)
		grown.Add(*note, event)
	}
	*l = grown
}

// Len returns how many events it has.
func (l *Log[Note]) Len() int { return l.entries.Len() }

// At returns an event, of which 0 is the oldest. It is valid until the next Add.
func (l *Log[Note]) At(i int) (note *Note, event []byte) {
	e := l.entries.At(i)
	return &e.note, l.bytes[e.start%len(l.bytes):][:e.size]
}

// Pop forgets the oldest event.
func (l *Log[Note]) Pop() { l.entries.Pop() }

// NearlyFull reports whether three quarters of its room for events or for bytes is used.
func (l *Log[Note]) NearlyFull() bool {
	if l.Len() == 0 {
		return false
	}
	return 4*l.Len() >= 3*len(l.entries.items) || 4*(l.end-l.entries.At(0).start) >= 3*len(l.bytes)
}
