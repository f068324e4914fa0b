package game

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/server/room"
)

const bareGame = "name = 'g'\n[[weapon]]\nname = 'w'\ninterval = '1s'\ndamage = 1\n"

func TestTheKeysOfARoom(t *testing.T) {
	cfg := loadText(t, bareGame+"[room]\ncapacity = 10\nfill = 6\n[room.params]\npoints = 30\nspeed = 1.5\nranked = true\ntitle = 'x'")
	same(t, []int{10, 6}, []int{cfg.Capacity, cfg.Fill})
	same(t, room.Params{"points": 30.0, "speed": 1.5, "ranked": true, "title": "x"}, cfg.Params)
}

func TestAMistakeInARoomNamesItsLine(t *testing.T) {
	many := "[room.params]\n"
	for i := range room.MaxParams + 1 {
		many += fmt.Sprintf("p%d = 1\n", i)
	}
	for keys, want := range map[string]string{
		"[room]\ncapacity = 0":                                   ":7: room.capacity: is 0, and must be from 1 to 128",
		"[room]\ncapacity = 129":                                 ":7: room.capacity: is 129",
		"[room]\ncapacity = 4\nfill = 5":                         ":8: room.fill: bots fill the room up to 5, which must be from 0 to its capacity of 4",
		"[room]\nfill = -1":                                      ":7: room.fill",
		"[room]\ncapcity = 4":                                    "capacity",
		"[room.params]\nmaps = ['a']":                            ":7: room.params.maps: must be text in quotes, a number, true or false",
		"[room.params]\nx = nan":                                 ":7: room.params.x: must be",
		"[room.params]\n'a b' = 1":                               "letters, digits",
		"[room.params]\nid = 76561198000000001":                  "give a long id as text",
		"[room.params]\nx = '" + strings.Repeat("x", 1025) + "'": "the most is 1024",
		many: "there are 33 parameters",
	} {
		_, err := Load(Options{Game: save(t, bareGame+keys)})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gives %v, want %s", keys, err, want)
		}
	}
}
