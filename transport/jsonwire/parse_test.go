package jsonwire_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/legacy"
)

// ahead is [1,2,3] on the wire.
var ahead = jsonwire.Vec{X: -3, Y: -1, Z: 2}

var parsed = map[string]jsonwire.Message{
	`{"t":"hello","id":"a","gm":"air","name":"飞行员"}`:             jsonwire.Hello{ID: "a", Game: "air", Name: "飞行员"},
	`{"t":"hello","id":"a","gm":null,"ID":"b","later":{"x":[]}}`: jsonwire.Hello{ID: "a"},
	`{"t":"ping","ts":1.5}`:                                      jsonwire.Ping{Time: 1.5},
	`{"t":"pong","ts":1700000000000}`:                            jsonwire.Pong{Time: 1.7e12},
	`{"t":"upd","p":[1,2,3],"q":[0,1,0,0],"sp":99}`:              jsonwire.Upd{Pose: jsonwire.Pose{Pos: ahead, Quat: &[4]float64{0, 1, 0, 0}}, Speed: 99},
	`{"t":"upd","p":[1,2,3],"ty":7,"tp":0.5,"by":-1}`:            jsonwire.Upd{Pose: jsonwire.Pose{Pos: ahead, Turret: &jsonwire.Turret{Yaw: 7, Pitch: 0.5, BodyYaw: -1}}},
	`{"t":"voice","from":"b","v":"A+\/="}`:                       jsonwire.Voice{Data: "A+/="},
	`{"t":"frag","id":9,"i":1,"n":2,"d":"}"}`:                    jsonwire.Frag{ID: 9, Index: 1, Count: 2, Text: "}"},
	`{"t":"died","id":"a"}`:                                      jsonwire.Died{ID: "a"},
	`{"t":"crash","target":"b","fatal":true}`:                    jsonwire.Crash{Target: "b", Fatal: true},
	`{"t":"envDmg","dmg":-4}`:                                    jsonwire.EnvDmg{Damage: -4},
	`{"t":"hitRep","fid":0,"id":0}`:                              jsonwire.HitRep{},

	`{"t":"hitRep","fid":2,"id":"b","part":"溅射","p":[1,2,3],"splash":1,"dmg":3}`: jsonwire.HitRep{
		Shot: 2, Target: "b", Part: "溅射", Pos: &ahead, Splash: 1, Damage: 3,
	},
	`{"t":"fire","from":"b","fid":1,"o":[1,2,3],"d":[1,2,3],"s":600,"dm":7,"sl":0,"iv":true,"view":[3,6,0.5],"w":"cannon"}`: jsonwire.Fire{
		ID: 1, Origin: ahead, Dir: ahead, Speed: new(600.0), Damage: new(7.0), Splash: new(0.0), Inherited: true, View: []float64{3, 6, 0.5}, Weapon: "cannon",
	},
	`{"t":"fireRocket","fid":1,"o":[1,2,3],"d":[1,2,3],"view":4.5}`: jsonwire.Fire{
		Form: legacy.Rocket, ID: 1, Origin: ahead, Dir: ahead, View: []float64{4.5},
	},
	`{"t":"fireRocket","fid":1,"o":[1,2,3],"bomb":true,"v":[1,2,3],"g":38,"br":40,"lr":20,"life":30}`: jsonwire.Fire{
		Form: legacy.Bomb, ID: 1, Origin: ahead, Bomb: 1, Velocity: &ahead, Gravity: new(38.0), Blast: new(40.0), Lethal: new(20.0), Lifetime: new(30.0),
	},
}

func TestParseReadsEveryMessageAndNoPrefixOfOne(t *testing.T) {
	for text, want := range parsed {
		if got, seq, err := jsonwire.Parse([]byte(text)); err != nil || seq != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v, %v, %v", text, got, seq, err)
		}
		for n := range len(text) {
			if _, _, err := jsonwire.Parse([]byte(text[:n])); !errors.Is(err, jsonwire.ErrMalformed) {
				t.Errorf("%s gives %v", text[:n], err)
			}
		}
	}
}

func TestParseTellsASeqOfZeroFromNone(t *testing.T) {
	if _, seq, err := jsonwire.Parse([]byte(`{"t":"ping","seq":0}`)); err != nil || seq == nil || *seq != 0 {
		t.Errorf("got %v, %v", seq, err)
	}
}

func TestParseBounds(t *testing.T) {
	xs := func(n int) string { return `"` + strings.Repeat("x", n) + `"` }
	nested := func(n int) string { return strings.Repeat("[", n) + "1" + strings.Repeat("]", n) }
	const shot = `"t":"fire","o":[0,0,0],"d":[0,0,1],`
	for _, c := range []struct {
		fields, within, beyond string
		err                    error
	}{
		{`"t":"ping","x":`, xs(jsonwire.MaxMessage - 19), xs(jsonwire.MaxMessage - 18), jsonwire.ErrTooLarge},
		{`"t":"hello","id":`, xs(64), xs(65), jsonwire.ErrTooLarge},
		{`"t":"voice","v":`, xs(jsonwire.MaxVoice), xs(jsonwire.MaxVoice + 1), jsonwire.ErrTooLarge},
		{shot + `"iv":`, xs(126), xs(127), jsonwire.ErrTooLarge},
		{`"t":"ping","x":`, nested(7), nested(8), jsonwire.ErrTooDeep},
		{`"t":"ping","ts":`, "9007199254740992", "9007199254740994", jsonwire.ErrNotFinite},
		{`"t":"ping","x":`, "1e308", "1e309", jsonwire.ErrNotFinite},
		{`"t":"ping","seq":`, "-1", "-1e300", jsonwire.ErrNotFinite},
		{shot + `"view":`, "1e9", "1e300", jsonwire.ErrNotFinite},
		{`"t":"upd","p":`, "[0,9999,0]", "[0,1e9,0]", jsonwire.ErrNotFinite},
		{`"t":"upd","p":`, "[0,0,0]", "[0,null,0]", jsonwire.ErrNotFinite},
		{`"t":"upd","p":`, "[0,0,0]", "[0,0,0,0]", jsonwire.ErrMalformed},
		{`"t":"upd","p":`, "[0,0,0]", `[0,"0",0]`, jsonwire.ErrMalformed},
		{`"t":"upd","p":`, "[0,0,0]", "null", jsonwire.ErrMalformed},
		{`"t":"upd","p":[0,0,0],"q":`, "[0.5,0.5,0.5,0.5]", "[0,0,0,0]", jsonwire.ErrMalformed},
		{shot + `"fid":`, "2.0", "2.5", jsonwire.ErrMalformed},
		{shot + `"view":`, "[1,2,3]", "[1,2]", jsonwire.ErrMalformed},
		{`"t":"voice","v":`, `"-_+/="`, `"<"`, jsonwire.ErrMalformed},
		{`"t":`, `"ping"`, "1", jsonwire.ErrMalformed},
		{`"t":`, `"ping"`, `"Ping"`, jsonwire.ErrUnknown},
	} {
		for value, want := range map[string]error{c.within: nil, c.beyond: c.err} {
			if _, _, err := jsonwire.Parse([]byte("{" + c.fields + value + "}")); !errors.Is(err, want) {
				t.Errorf("%s%.40s gives %v, want %v", c.fields, value, err, want)
			}
		}
	}
}

// Whatever parses can be encoded, and then parses to the same.
func FuzzParse(f *testing.F) {
	for text := range parsed {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		m, _, err := jsonwire.Parse(payload)
		if err != nil {
			if m != nil {
				t.Errorf("%+v came with %v", m, err)
			}
			return
		}
		if fire, ok := m.(jsonwire.Fire); ok && len(fire.View) == 1 {
			fire.View = []float64{fire.View[0], fire.View[0], 0}
			m = fire
		}
		text := jsonwire.Append(nil, m, "", 0)
		if again, _, err := jsonwire.Parse(text); len(text) <= jsonwire.MaxMessage && !reflect.DeepEqual(again, m) {
			t.Errorf("%+v became %s, and then %+v, %v", m, text, again, err)
		}
	})
}
