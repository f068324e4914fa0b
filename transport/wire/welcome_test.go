package wire

import (
	"bytes"
	"errors"
	"runtime"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/weapontest"
)

// lengthen returns payload with a record's fields changed in length by extra
// bytes. It finds each record by writing it again, and mends the lengths of
// the records around it, given from the outside in.
func lengthen(t *testing.T, payload []byte, extra int, records ...func(*coder)) []byte {
	t.Helper()
	if len(records) == 0 {
		return append(payload[:len(payload):len(payload)], 0xff, 0xff, 0xff)[:len(payload)+extra]
	}
	var fields, before, after coder
	records[0](&fields)
	before.record(func() { before.buf = append(before.buf, fields.buf...) })
	after.record(func() { after.buf = append(after.buf, lengthen(t, fields.buf, extra, records[1:]...)...) })
	if bytes.Count(payload, before.buf) != 1 {
		t.Fatalf("%x is not in %x once", before.buf, payload)
	}
	return bytes.Replace(payload, before.buf, after.buf, 1)
}

func TestARecordMayBeLongerThanItsFieldsButNotShorter(t *testing.T) {
	pistol := weapontest.Rifle()
	pistol.Name = "pistol"
	welcome := &message.Welcome{Version: Version, Game: message.Game{
		Kinds: []sim.Kind{
			{Name: "soldier", Mover: sim.DefaultWalker().Spec(), Shape: sim.Humanoid(), States: []sim.State{{Name: "dash"}, {Name: "slide"}}},
			{Name: "drone"},
		},
		Entities: []sim.EntityKind{{Name: "flag"}, {Name: "crate"}},
		Weapons:  []weapons.Spec{weapontest.Rifle(), pistol},
	}}
	game := func(c *coder) { c.game(&welcome.Game) }
	kind := func(c *coder) { c.kind(&welcome.Game.Kinds[0]) }
	hitbox := func(c *coder) { c.hitbox(&welcome.Game.Kinds[0].Shape.Hitboxes[0]) }
	weapon := func(c *coder) { c.weapon(&welcome.Game.Weapons[0]) }
	state := func(c *coder) { c.state(&welcome.Game.Kinds[0].States[0]) }
	entity := func(c *coder) { c.entityKind(&welcome.Game.Entities[0]) }

	payload := AppendEvent(nil, welcome)
	for name, records := range map[string][]func(*coder){
		"game": {game}, "kind": {game, kind}, "hitbox": {game, kind, hitbox}, "weapon": {game, weapon},
		"state": {game, kind, state}, "entity": {game, entity},
	} {
		t.Run(name, func(t *testing.T) {
			equal(t, welcome, parseEvent(t, lengthen(t, payload, 3, records...), 0))
			if _, err := ParseEvent(append(lengthen(t, payload, -1, records...), 0), 0); !errors.Is(err, ErrMalformed) {
				t.Errorf("a byte short: got %v", err)
			}
		})
	}
}

func TestAMalformedWelcomeAllocatesLittle(t *testing.T) {
	const most = 1 << 20 // bytes: enough for a few nested lists of 255

	valid := loadVectors(t).named(t, "welcome").payloads(t)[0]
	var before, after runtime.MemStats
	worst := uint64(0)
	for at := range valid {
		for _, garbage := range [][]byte{{0xff}, {0xff, 0xff, 0xff, 0xff, 0x0f}} { // the greatest count, and a length of 4 GiB
			payload := slices.Concat(valid[:at], garbage, valid[at+1:])
			runtime.ReadMemStats(&before)
			_, err := ParseEvent(payload, 0)
			runtime.ReadMemStats(&after)
			refused(t, err)
			worst = max(worst, after.TotalAlloc-before.TotalAlloc)
		}
	}
	if worst > most {
		t.Errorf("a welcome of %d bytes allocated %d", len(valid), worst)
	}
}
