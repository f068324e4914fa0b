package room_test

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
)

func gameWithParams() room.Config {
	cfg := gametest.Deathmatch()
	cfg.Params = room.Params{"points": 30, "ranked": false, "title": "open"}
	return cfg
}

func with(t *testing.T, cfg room.Config, options room.Options) room.Config {
	t.Helper()
	cfg, err := cfg.With(options)
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

func TestARoomsOwnSettingsOutlastAReload(t *testing.T) {
	declared := gameWithParams()
	cfg := with(t, declared, room.Options{Capacity: 4, Fill: new(0), Params: room.Params{"points": " 50"}})
	cfg.Name = "final"
	r := newRoom(t, cfg)
	join(r, "Ada")
	if err := r.SetParam("ranked", "true"); err != nil {
		t.Fatal(err)
	}

	edited := gameWithParams()
	edited.Capacity = 10
	edited.Fill = 6
	edited.Params = room.Params{"points": 40, "ranked": false, "title": "edited"}
	if err := r.Replace(edited); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(room.Params{"points": 50.0, "ranked": true, "title": "edited"}, r.Params()); diff != "" {
		t.Error(diff)
	}
	if r.RoomName() != "final" || r.Capacity() != 4 || r.BotsWanted() != 0 {
		t.Errorf("the room %q has %d seats, and wants %d bots", r.RoomName(), r.Capacity(), r.BotsWanted())
	}
	if r.Param("points") != "50" || r.ParamNumber("points") != 50 || !r.ParamFlag("ranked") || r.OpeningParams()["ranked"] != false {
		t.Errorf("the parameters are %v", r.Params())
	}
	if declared.Params["points"] != 30 {
		t.Error("one room's parameter has changed the game's")
	}

	edited.Params = room.Params{"points": "many"}
	if err := r.Replace(edited); err != nil || r.Param("points") != "many" {
		t.Errorf("a parameter whose type has changed is %q: %v", r.Param("points"), err)
	}
}

func TestOptionsThatDoNotSuitTheGameAreRefused(t *testing.T) {
	for want, options := range map[string]room.Options{
		`no parameter "pionts": it has points, ranked, title`: {Params: room.Params{"pionts": 1}},
		`"points" is "many", and must be a number`:            {Params: room.Params{"points": "many"}},
		`"ranked" is "1", and must be true or false`:          {Params: room.Params{"ranked": 1}},
		`"title" must be a text, a number`:                    {Params: room.Params{"title": nil}},
		"must be a number of under":                           {Params: room.Params{"points": math.NaN()}},
		"has 1025 bytes":                                      {Params: room.Params{"title": strings.Repeat("x", 1025)}},
		"capacity is 129":                                     {Capacity: 129},
		"capacity is -1":                                      {Capacity: -1},
		"its capacity of 4":                                   {Capacity: 4, Fill: new(5)},
	} {
		if _, err := gameWithParams().With(options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestRulesAreToldOfAMisspeltParameter(t *testing.T) {
	cfg := gameWithParams()
	var failures []string
	cfg.Hooks.Failed = func(err error) { failures = append(failures, err.Error()) }
	r := newRoom(t, cfg)
	if r.Param("pionts") != "" || r.ParamNumber("title") != 0 || r.SetParam("points", "x") == nil || r.ParamNumber("points") != 30 {
		t.Error("a mistake had an effect")
	}
	want := []string{
		`cannot read a parameter: the game has no parameter "pionts": it has points, ranked, title`,
		`cannot read a parameter: "title" is a text, not a number`,
		`cannot set a parameter: the parameter "points" is "x", and must be a number`,
	}
	if diff := cmp.Diff(want, failures); diff != "" {
		t.Error(diff)
	}
	if allocs := testing.AllocsPerRun(10, func() { r.ParamNumber("points"); r.ParamFlag("ranked"); r.Param("title") }); allocs != 0 {
		t.Errorf("reading parameters allocates %v times", allocs)
	}
}

func FuzzParam(f *testing.F) {
	f.Add("points", "1e3")
	f.Add("ranked", "TRUE")
	f.Add("title", "\xff")
	declared := gameWithParams()
	f.Fuzz(func(t *testing.T, name, value string) {
		cfg, err := declared.With(room.Options{Params: room.Params{name: value}})
		if err == nil && (len(cfg.Params) != 3 || cfg.Params.Check() != nil) {
			t.Errorf("the parameters have become %v", cfg.Params)
		}
	})
}
