package jsonwire_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/legacy"
)

func ExampleAppend() {
	fmt.Printf("%s\n", jsonwire.Append(nil, jsonwire.Rematch{}, jsonwire.Host, 7))
	fmt.Printf("%s\n", jsonwire.Append(nil, jsonwire.HitReject{Shot: 3, Far: 1}, jsonwire.Host, 0))
	fmt.Printf("%s\n", jsonwire.Append(nil, jsonwire.Voice{From: "a", Data: "AAAA"}, jsonwire.Host, 0))
	fmt.Printf("%s\n", jsonwire.Append(nil, jsonwire.Fire{Form: legacy.Rocket, ID: 1, Dir: jsonwire.Vec{X: 1}}, "", 0))
	// Output:
	// {"t":"rematch","sender":"host","seq":7}
	// {"t":"hitReject","sender":"host","fid":3,"far":1}
	// {"t":"voice","sender":"host","seq":0,"from":"a","v":"AAAA"}
	// {"t":"fireRocket","fid":1,"o":[0,0,0],"d":[0,0,-1]}
}

func TestCutFitsEveryUnitIntoDatagramsInOrder(t *testing.T) {
	for length := 1; length <= jsonwire.MaxID; length++ {
		all := jsonwire.Sync{Tick: 1 << 40, Round: 5}
		for i := range 64 {
			id := strings.Repeat([]string{"x", "<"}[i%2], length) // the second takes 6 bytes in JSON
			all.Units = append(all.Units, jsonwire.State{ID: id, Pose: jsonwire.Pose{Pos: ahead, Turret: &jsonwire.Turret{}}, Health: i})
		}
		var sent []jsonwire.State
		for rest := all; len(rest.Units) > 0; {
			var part jsonwire.Sync
			part, rest = rest.Cut()
			if text := jsonwire.Append(nil, part, jsonwire.Host, 1<<53); len(text) > jsonwire.MaxDatagram || len(part.Units) == 0 || part.Round != 5 {
				t.Fatalf("a part of %d bytes: %s", len(text), text)
			}
			sent = append(sent, part.Units...)
		}
		if !reflect.DeepEqual(sent, all.Units) {
			t.Errorf("with ids of %d bytes, the parts hold %v", length, sent)
		}
	}
}

func TestASyncOfNobodyHasAnEmptyList(t *testing.T) {
	part, _ := jsonwire.Sync{}.Cut()
	if text := string(jsonwire.Append(nil, part, "", 0)); !strings.Contains(text, `"lst":[]`) {
		t.Error(text)
	}
}
