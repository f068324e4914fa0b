// Package generate writes the glue and the types of scripts from the Go API and its comments.
// Its test fails when they are stale. To rewrite them:
//
//	go test ./server/script/generate -update
package generate

import (
	"reflect"
	"strings"

	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/script/internal/extra"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/weapons"
)

// class is a Go type whose methods scripts call.
type class struct {
	name   string // in TypeScript
	goType reflect.Type
}

var (
	roomType  = reflect.TypeFor[*room.Room]()
	rulesType = reflect.TypeFor[room.Rules]()

	handles = []class{
		{"Room", roomType},
		{"Level", reflect.TypeFor[extra.Geometry]()},
		{"Navigator", reflect.TypeFor[*extra.Pathfinder]()},
	}
	modeClasses = []class{
		{"Deathmatch", reflect.TypeFor[*modes.Deathmatch]()},
		{"Elimination", reflect.TypeFor[*modes.Elimination]()},
		{"Coop", reflect.TypeFor[*modes.Coop]()},
		{"CaptureTheFlag", reflect.TypeFor[*modes.CaptureTheFlag]()},
	}
)

// extras are the functions of package extra that scripts get.
var extras = []any{
	extra.IsAlive, extra.IsPlayer, extra.Position, extra.Near, extra.Eye, extra.Chest, extra.Time, extra.Ticks, extra.FreeSpawn,
	extra.InState, extra.SetParam, extra.SetField, extra.SetPlayerField, extra.Level, extra.Navigator, extra.Path, extra.RandomPlace,
	extra.Distance, extra.Add, extra.Subtract, extra.Scale, extra.Dot, extra.Cross, extra.Length, extra.Normalize,
	extra.AimAlong, extra.Direction,
}

// ownersMethods are those of Room that are for the program around a room. Every other is bound.
var ownersMethods = setOf(`
	Admits BotsWanted CanReplace Close ClosingEvent Config Connect DivertFailures EffectBytes ExcessBytes Fail HoldSeats HoldsSeat KeepBots
	OpeningParams Params Recap Refusals ReleaseSeats Replace Report Rules Shed SightStats Stall States Thresholds Tick Watch WatchUnder`)

// hiddenFields are plumbing, or are bound by hand.
var hiddenFields = setOf(`
	Body.Riding Body.Effects Body.Animation Status.Stint Looks.States Part.Mesh Volume.Hull
	Game.Precision Game.Send Physics.Perspective Kind.Movement Kind.Leaning Shape.Pivot Shape.Hitboxes Shape.Character
	State.When State.Along State.Scales State.Disables State.Sights Field.SeenBy EntityKind.Gives
	Spec.Mode Spec.Sights Spec.Bloom Spec.Recoil Spec.Penetration Spec.Melee Spec.Projectile Loadout.Weapons
	Coop.Graph Coop.Graphs Elimination.Decide`)

// renamed are the structs whose Go names would clash or mislead without their packages.
var renamed = map[string]string{
	"entity.Ammo":  "AmmoGift",
	"weapons.Spec": "Weapon",
	"sim.Kind":     "BodyKind",
	"sim.State":    "BodyState",
}

// optionalFrom names the first parameter of a function that may be left out. It is then Go's zero value.
var optionalFrom = map[string]string{
	"Room.Entities":    "kind",
	"Room.Send":        "data",
	"Room.Kick":        "text",
	"Room.StartState":  "lasts",
	"Room.FreeSpawn":   "spawns",
	"Room.Path":        "kind",
	"Room.RandomPlace": "kind",
	"Level.Cast":       "layer",
	"Level.Markers":    "pattern",
	"Level.VolumesAt":  "radius",
	"Navigator.Steer":  "aim",
}

// mayBeNobody are the parameters and fields whose id may be null. So may every id that is returned, and
// every one that is only asked about.
var mayBeNobody = setOf(`attacker owner winner killer healer Entity.carrier Room.EndMatch.player`)

// constants are those of the module.
var constants = []struct {
	name, doc string
	value     int
}{
	{"MaxPlayers", "How many players and spectators a room holds. They get the lowest body ids.", room.MaxPlayers},
	{"Everyone", "Stands for every client in `hide` and `reveal`, those that join later too.", int(room.Everyone)},
	{"NoTeam", "The team of those who have none, and the winner of a draw.", int(sim.NoTeam)},
	{"Fatal", "Damage that kills any body.", weapons.Fatal},
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
