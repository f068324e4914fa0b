package importer

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"

	"github.com/hindsight/hindsight/sim/level/importer/gltf"
)

// maxStatement bounds an OBJ statement, in bytes.
const maxStatement = 16 << 20

// statements calls do with the words of each statement of an OBJ file, and the
// line on which it ends. The words are valid only during the call.
func statements(data []byte, do func(line int, words [][]byte) error) error {
	lines := bufio.NewScanner(gltf.TextReader(data))
	lines.Buffer(nil, maxStatement)
	lines.Split(splitLines)

	var statement []byte
	var words [][]byte
	line := 0
	continued := false
	for lines.Scan() {
		line++
		code, _, _ := bytes.Cut(lines.Bytes(), []byte("#"))
		code, continued = bytes.CutSuffix(bytes.TrimSpace(code), []byte(`\`))
		statement = append(append(statement, code...), ' ')
		if len(statement) > maxStatement {
			return fmt.Errorf("line %d is longer than %d bytes", line, maxStatement)
		}
		if continued {
			continue
		}
		words = words[:0]
		for word := range bytes.FieldsSeq(statement) {
			words = append(words, word)
		}
		statement = statement[:0]
		if len(words) == 0 {
			continue
		}
		if err := do(line, words); err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
	}
	switch {
	case errors.Is(lines.Err(), bufio.ErrTooLong):
		return fmt.Errorf("line %d is longer than %d bytes", line+1, maxStatement)
	case continued:
		return fmt.Errorf("the file is cut short: line %d is continued, but nothing follows", line)
	}
	return lines.Err()
}

// splitLines ends a line at LF, CRLF or CR.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	switch end := bytes.IndexAny(data, "\r\n"); {
	case end < 0 || end == len(data)-1:
		if atEOF && len(data) > 0 {
			return len(data), data, nil
		}
		return 0, nil, nil
	case data[end] == '\r' && data[end+1] == '\n':
		return end + 2, data[:end], nil
	default:
		return end + 1, data[:end], nil
	}
}
