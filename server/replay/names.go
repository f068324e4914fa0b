package replay

import (
	"fmt"
	"hash/crc32"
	"strings"
)

// grade says how much was played in a recording, and so which others it may displace.
// It only rises while the recording runs.
type grade int32

const (
	visitGrade grade = iota // no player fired, or played for long
	soloGrade               // a player did, but was alone and hurt nobody else
	matchGrade
)

// suffix goes into a file's name, where it outlives the server.
func (g grade) suffix() string {
	return [...]string{visitGrade: "-visit", soloGrade: "-solo", matchGrade: ""}[g]
}

// fileName names a recording. stem is its room and start, and number counts, from 1,
// the recordings that share those.
func fileName(stem string, number int, g grade) string {
	if number > 1 {
		stem = fmt.Sprint(stem, "_", number)
	}
	return withChecksum(stem + g.suffix())
}

func gradeOf(name string) grade {
	for _, g := range [...]grade{visitGrade, soloGrade} {
		if strings.HasSuffix(withoutChecksum(name), g.suffix()) {
			return g
		}
	}
	return matchGrade
}

// withChecksum ends a file's name with a checksum of the rest, which any renaming breaks.
func withChecksum(stem string) string {
	return fmt.Sprintf("%s-%06x%s", stem, crc32.ChecksumIEEE([]byte(stem))>>8, extension)
}

func withoutChecksum(name string) string { return name[:max(strings.LastIndex(name, "-"), 0)] }

func hasChecksum(name string) bool { return name == withChecksum(withoutChecksum(name)) }
