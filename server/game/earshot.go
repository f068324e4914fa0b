package game

import "github.com/hindsight/hindsight/server/room"

func (f *file) readEarshot(t *table) {
	e := &f.cfg.Earshot
	readEarshotKey(t, "shots", &e.Shots)
	readEarshotKey(t, "footsteps", &e.Footsteps)
	readEarshotKey(t, "blasts", &e.Blasts)
	readEarshotKey(t, "quiet_speed", &e.QuietSpeed)
}

func (f *file) readWeaponEarshot(t *table, name string) {
	f.onlyBinary(t, "earshot")
	var earshot float64
	readEarshotKey(t, "earshot", &earshot)
	if earshot == 0 {
		return
	}
	if f.cfg.Earshot.Weapons == nil {
		f.cfg.Earshot.Weapons = map[string]float64{}
	}
	f.cfg.Earshot.Weapons[name] = earshot
}

// readEarshotKey reads a field of [room.Earshot]. A file's 0 means none, where the field's means the default.
func readEarshotKey(t *table, key string, dst *float64) {
	t.between(key, dst, 0, room.MaxEarshot)
	if t.has(key) && *dst == 0 {
		*dst = room.Silent
	}
}
