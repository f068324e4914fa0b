package abi

import (
	"fmt"
	"math"
	"strconv"
)

// JSON is an [Encoder] that writes JSON, since encoding/json would not fit the core's size.
// An absent value is null. Bytes go beside the text, which has their count.
type JSON struct {
	Encoded, Data []byte

	afterValue bool // so a comma comes before the next key or item
}

// Reset empties j, and keeps its memory.
func (j *JSON) Reset() { *j = JSON{Encoded: j.Encoded[:0], Data: j.Data[:0]} }

// Integer implements [Encoder].
func (j *JSON) Integer(value int) {
	j.beginValue()
	j.Encoded = strconv.AppendInt(j.Encoded, int64(value), 10)
}

// Number implements [Encoder]. JSON has no NaN and no infinity, so they become 0 and the greatest number.
func (j *JSON) Number(value float64) {
	if math.IsNaN(value) {
		value = 0
	}
	j.beginValue()
	j.Encoded = strconv.AppendFloat(j.Encoded, min(max(value, -math.MaxFloat64), math.MaxFloat64), 'g', -1, 64)
}

// Flag implements [Encoder].
func (j *JSON) Flag(value bool) {
	j.beginValue()
	j.Encoded = strconv.AppendBool(j.Encoded, value)
}

// Text implements [Encoder].
func (j *JSON) Text(value string) {
	j.beginValue()
	j.Encoded = append(j.Encoded, '"')
	for _, b := range []byte(value) {
		if b < ' ' || b == '"' || b == '\\' {
			j.Encoded = fmt.Appendf(j.Encoded, `\u%04x`, b)
		} else {
			j.Encoded = append(j.Encoded, b)
		}
	}
	j.Encoded = append(j.Encoded, '"')
}

// Bytes implements [Encoder].
func (j *JSON) Bytes(value []byte) {
	j.Integer(len(value))
	j.Data = append(j.Data, value...)
}

// Optional implements [Encoder].
func (j *JSON) Optional(present bool) {
	if !present {
		j.beginValue()
		j.Encoded = append(j.Encoded, "null"...)
	}
}

// BeginList implements [Encoder].
func (j *JSON) BeginList(int) { j.open('[') }

// EndList implements [Encoder].
func (j *JSON) EndList() { j.close(']') }

// BeginRecord implements [Encoder].
func (j *JSON) BeginRecord() { j.open('{') }

// Key implements [Encoder].
func (j *JSON) Key(name string) {
	j.Text(name)
	j.Encoded = append(j.Encoded, ':')
	j.afterValue = false
}

// EndRecord implements [Encoder].
func (j *JSON) EndRecord() { j.close('}') }

func (j *JSON) beginValue() {
	if j.afterValue {
		j.Encoded = append(j.Encoded, ',')
	}
	j.afterValue = true
}

func (j *JSON) open(bracket byte) {
	j.beginValue()
	j.Encoded = append(j.Encoded, bracket)
	j.afterValue = false
}

func (j *JSON) close(bracket byte) {
	j.Encoded = append(j.Encoded, bracket)
	j.afterValue = true
}
