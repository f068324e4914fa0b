package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"time"
)

// A table's file is lines of text. The first is a header in JSON. Each other is a record: the
// CRC-32 of its JSON in 8 hex digits, a space, and that JSON. Of a key's records, the last counts.

const formatVersion = 1

// ErrUnreadable marks a file that is damaged, of a later format or another user's. Such a file is never changed.
var ErrUnreadable = errors.New("the file is left as it is")

type header struct {
	Format int `json:"format"`
	// Generation is a random text, made anew whenever the file is rewritten.
	// It tells other processes to read from the start.
	Generation string `json:"generation"`
}

type record[V any] struct {
	Key     string    `json:"key"`
	Value   V         `json:"value,omitzero"`
	Expiry  time.Time `json:"expiry,omitzero"`
	Deleted bool      `json:"deleted,omitempty"`
}

func (r record[V]) live(now time.Time) bool {
	return !r.Deleted && (r.Expiry.IsZero() || !now.After(r.Expiry))
}

func appendHeader(text []byte, generation string) []byte {
	return fmt.Appendf(text, "{\"format\":%d,\"generation\":%q}\n", formatVersion, generation)
}

func parseHeader(line []byte) (header, error) {
	var h header
	err := json.Unmarshal(bytes.TrimPrefix(line, []byte("\uFEFF")), &h)
	switch {
	case h.Format > formatVersion:
		return h, fmt.Errorf("it has format %d, from a later release, and this one reads format %d: %w", h.Format, formatVersion, ErrUnreadable)
	case err != nil || h.Format < 1 || h.Generation == "":
		return h, fmt.Errorf("line 1 is damaged, and %w: restore it, or move it away to start afresh", ErrUnreadable)
	}
	return h, nil
}

func appendRecords[V any](text []byte, records []record[V]) ([]byte, error) {
	for _, r := range records {
		body, err := json.Marshal(r)
		if err != nil {
			return nil, err
		}
		text = fmt.Appendf(text, "%08x %s\n", crc32.ChecksumIEEE(body), body)
	}
	return text, nil
}

func parseRecord[V any](line []byte) (r record[V], ok bool) {
	sum, body, _ := bytes.Cut(bytes.TrimSpace(line), []byte(" "))
	if string(sum) != fmt.Sprintf("%08x", crc32.ChecksumIEEE(body)) {
		return r, false
	}
	err := json.Unmarshal(body, &r)
	return r, err == nil
}
