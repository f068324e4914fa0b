package abi

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
)

type sample struct {
	name   string
	counts []int
	next   *geom.Vec3
	data   []byte
}

var sampleType = record("Sample", "",
	field("name", text, func(s sample) string { return s.name }, ""),
	addedBySDK[sample]("drawn", flag.Type, ""),
	field("counts", list(integer), func(s sample) []int { return s.counts }, ""),
	field("next", optional(via(vec3, func(v *geom.Vec3) geom.Vec3 { return *v }), nil), func(s sample) *geom.Vec3 { return s.next }, ""),
	field("data", data, func(s sample) []byte { return s.data }, ""),
)

func TestBothEncodersFollowTheTable(t *testing.T) {
	for _, c := range []struct {
		value   sample
		numbers []float64
		json    string
	}{
		{sample{}, []float64{0, 0, 0, 0}, `{"name":"","counts":[],"next":null,"data":0}`},
		{
			sample{name: "é\"", counts: []int{7, 2_000_000}, next: &geom.Vec3{X: 0.5}, data: []byte{9}},
			[]float64{3, 0xc3, 0xa9, '"', 2, 7, 2e6, 1, 0.5, 0, 0, 1, 9},
			`{"name":"é\u0022","counts":[7,2000000],"next":{"x":0.5,"y":0,"z":0},"data":1}`,
		},
	} {
		var numbers Numbers
		sampleType.write(&writer{Encoder: &numbers}, c.value)
		if !slices.Equal(numbers.Values, c.numbers) {
			t.Errorf("got %v, want %v", numbers.Values, c.numbers)
		}
		var j JSON
		sampleType.write(&writer{Encoder: &j}, c.value)
		if string(j.Encoded) != c.json || !slices.Equal(j.Data, c.value.data) {
			t.Errorf("got %s and %v, want %s", j.Encoded, j.Data, c.json)
		}
	}
}

func TestJSONHoldsAnyNumber(t *testing.T) {
	var j JSON
	list(number).write(&writer{Encoder: &j}, []float64{math.NaN(), math.Inf(1), math.Inf(-1)})
	var got []float64
	if err := json.Unmarshal(j.Encoded, &got); err != nil || !slices.Equal(got, []float64{0, math.MaxFloat64, -math.MaxFloat64}) {
		t.Errorf("%s gives %v, %v", j.Encoded, got, err)
	}
}

func TestAFailureNeedsNoClient(t *testing.T) {
	var j JSON
	var events []string
	output := NewOutput(nil, &j, func() { events = append(events, string(j.Encoded)) })
	output.Failure(nil)
	output.Failure(errors.New("no\nway"))
	if want := []string{`{"type":"failure","message":"no\u000away"}`}; !slices.Equal(events, want) {
		t.Errorf("got %q, want %q", events, want)
	}
}
