package jsonwire

import (
	"encoding/json"
	"fmt"
	"strconv"
)

// MaxDatagram is the most bytes that the server puts in a datagram.
const MaxDatagram = 1000

// Message is any message of the dialect, by value.
type Message interface{ kind() string }

// Bit is a flag that is 0 or 1 in JSON.
type Bit uint8

// BitOf returns 1 for true.
func BitOf(set bool) Bit {
	if set {
		return 1
	}
	return 0
}

// Append appends a message. It leaves out an empty sender, and a seq of 0 except on
// relayed voice, whose speaker may count from there. The message's numbers must be
// finite, as those from [Parse] are.
func Append(dst []byte, m Message, sender string, seq int64) []byte {
	dst = strconv.AppendQuote(append(dst, `{"t":`...), m.kind())
	if sender != "" {
		dst = append(append(dst, `,"sender":`...), marshal(sender)...)
	}
	if voice, _ := m.(Voice); seq != 0 || voice.From != "" {
		dst = strconv.AppendInt(append(dst, `,"seq":`...), seq, 10)
	}
	fields := marshal(m)[1:]
	if len(fields) > 1 {
		dst = append(dst, ',')
	}
	return append(dst, fields...)
}

// Cut returns as many of a sync's units as fit one datagram, and the rest. There
// is always room for one.
func (s Sync) Cut() (first, rest Sync) {
	const envelope = len(`{"t":"sync","sender":"host","seq":9007199254740992,`)

	first = s
	rest = s
	first.Units = []State{}
	size := envelope + len(marshal(first))
	n := 0
	for ; n < len(s.Units); n++ {
		size += len(marshal(s.Units[n])) + 1
		if size > MaxDatagram && n > 0 {
			break
		}
	}
	first.Units = append(first.Units, s.Units[:n]...)
	rest.Units = s.Units[n:]
	return first, rest
}

func marshal(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprint("legacy: ", err))
	}
	return text
}
