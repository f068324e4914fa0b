package legacy_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/transport/legacy"
)

func ExampleAppend() {
	fmt.Printf("%s\n", legacy.Append(nil, legacy.Rematch{}, legacy.Host, 7))
	fmt.Printf("%s\n", legacy.Append(nil, legacy.HitReject{Shot: 3, Far: 1}, legacy.Host, 0))
	fmt.Printf("%s\n", legacy.Append(nil, legacy.Voice{From: "a", Data: "AAAA"}, legacy.Host, 0))
	fmt.Printf("%s\n", legacy.Append(nil, legacy.Fire{Form: legacy.Rocket, ID: 1, Dir: legacy.Vec{X: 1}}, "", 0))
	// Output:
	// {"t":"rematch","sender":"host","seq":7}
	// {"t":"hitReject","sender":"host","fid":3,"far":1}
	// {"t":"voice","sender":"host","seq":0,"from":"a","v":"AAAA"}
	// {"t":"fireRocket","fid":1,"o":[0,0,0],"d":[0,0,-1]}
}

func TestCutFitsEveryUnitIntoDatagramsInOrder(t *testing.T) {
	for length := 1; length <= legacy.MaxID; length++ {
		all := legacy.Sync{Tick: 1 << 40, Round: 5}
		for i := range 64 {
			id := strings.Repeat([]string{"x", "<"}[i%2], length) // the second takes 6 bytes in JSON
			all.Units = append(all.Units, legacy.State{ID: id, Pose: legacy.Pose{Pos: ahead, Turret: &legacy.Turret{}}, Health: i})
		}
		var sent []legacy.State
		for rest := all; len(rest.Units) > 0; {
			var part legacy.Sync
			part, rest = rest.Cut()
			if text := legacy.Append(nil, part, legacy.Host, 1<<53); len(text) > legacy.MaxDatagram || len(part.Units) == 0 || part.Round != 5 {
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
	part, _ := legacy.Sync{}.Cut()
	if text := string(legacy.Append(nil, part, "", 0)); !strings.Contains(text, `"lst":[]`) {
		t.Error(text)
	}
}
