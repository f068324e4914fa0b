package entity_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

func TestClientsAreToldWhatAPickupGives(t *testing.T) {
	game := message.Game{
		Weapons:  []weapons.Spec{{Name: "rifle"}, {Name: "shotgun"}},
		Entities: []sim.EntityKind{{Name: "crate"}, {Name: "kit"}, {Name: "snare"}},
	}
	setup := entity.Setup{Behaviours: []entity.Behaviour{
		{Kind: "crate", Respawn: time.Second},
		{Kind: "kit", Gives: &entity.Gift{Health: 25, Weapons: []string{"shotgun"}, Ammo: []entity.Ammo{{Weapon: "rifle", Rounds: 30}}}},
		{Kind: "snare", Gives: &entity.Gift{SpeedFor: time.Second, Stun: time.Second}},
	}}
	want := []*sim.Contents{nil, {Health: 25, Weapons: []uint8{1}, Ammo: []sim.Rounds{{Weapon: 0, Count: 30}}, Speed: 1}, {Stuns: true}}
	for i, kind := range setup.KindsFor(&game) {
		if !reflect.DeepEqual(kind.Gives, want[i]) {
			t.Errorf("%s gives %+v, want %+v", kind.Name, kind.Gives, want[i])
		}
		if game.Entities[i].Gives != nil {
			t.Errorf("%s has changed in the game, which rooms share", kind.Name)
		}
	}
}
