package state

import (
	"crypto/rand"
	"os"
	"time"
)

// A reserve is a file that only takes space, to be given up when something else has filled
// the disk, as recordings do. It is enough to rewrite a table of some thousands of entries.
const (
	reserveBytes    = 512 << 10
	reserveInterval = time.Minute // between tries to make it again
)

func (j *journal[V]) reservePath() string { return j.path + ".reserve" }

// keepReserve makes the reserve if it is missing and there is space for it.
func (j *journal[V]) keepReserve() {
	if time.Now().Before(j.nextReserve) {
		return
	}
	j.nextReserve = time.Now().Add(reserveInterval)
	if _, err := os.Stat(j.reservePath()); err == nil {
		return
	}
	filler := make([]byte, reserveBytes)
	_, _ = rand.Read(filler) // so that no file system compresses it; it never fails
	if err := j.write(j.reservePath(), os.O_CREATE, filler); err != nil {
		j.releaseReserve()
	}
}

// releaseReserve reports whether it has freed any space.
func (j *journal[V]) releaseReserve() bool { return os.Remove(j.reservePath()) == nil }
