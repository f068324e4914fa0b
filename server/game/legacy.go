package game

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/transport/legacy"
)

// readDialect comes first, because defaults and what has an effect depend on it.
func (f *file) readDialect(root *table) {
	f.legacy = &legacy.Game{
		Maps:          []legacy.Map{{Name: "island"}},
		MaxName:       12,
		Pings:         3,
		PingInterval:  180 * time.Millisecond,
		PingTimeout:   time.Second,
		StatsEvery:    3 * time.Second,
		Splash:        legacy.Limits{Min: 2, Max: 300},
		Environment:   legacy.Limits{Min: 1, Max: 20},
		Crashes:       true,
		CrashInterval: 1500 * time.Millisecond,
		Easing:        12,
		Frame:         17 * time.Millisecond,
	}
	var dialect uint8
	known := []string{"binary", "legacy"}
	choice(root, "dialect", &dialect, known...)
	f.unknownDialect = root.has("dialect") && root.values["dialect"] != known[dialect]
	if known[dialect] == "legacy" {
		f.cfg.Legacy = f.legacy
	}
}

func (f *file) isLegacy() bool { return f.cfg.Legacy != nil }

func (f *file) onlyLegacy(t *table, keys ...string) {
	t.requireEffect(f.isLegacy(), `with dialect = "legacy"`, keys...)
}

func (f *file) onlyBinary(t *table, keys ...string) {
	t.requireEffect(!f.isLegacy(), `with dialect = "binary"`, keys...)
}

func (f *file) readLegacy(t *table) {
	g := f.legacy
	integer(t, "max_name", &g.MaxName)
	integer(t, "pings", &g.Pings)
	t.duration("ping_interval", &g.PingInterval)
	t.duration("ping_timeout", &g.PingTimeout)
	t.duration("stats_interval", &g.StatsEvery)
	readLimits(t, "splash_damage", &g.Splash)
	readLimits(t, "environment_damage", &g.Environment)
	t.flag("crashes", &g.Crashes)
	t.duration("crash_interval", &g.CrashInterval)
	t.requireEffect(g.Crashes, "with crashes = true", "crash_interval")
	t.number("easing", &g.Easing)
	t.duration("frame", &g.Frame)
	tables(t, "map", &g.Maps, func(t *table, m *legacy.Map) {
		t.require("name")
		t.name("name", &m.Name)
		f.maps = append(f.maps, readLevelFile(t))
	})
}

func readLimits(t *table, key string, dst *legacy.Limits) {
	read(t, key, dst, "two whole numbers, [least, most]", func(value any) (legacy.Limits, bool) {
		n, ok := listOf(2, toNumber)(value)
		if !ok || n[0] != math.Trunc(n[0]) || n[1] != math.Trunc(n[1]) {
			return legacy.Limits{}, false
		}
		return legacy.Limits{Min: int(min(max(n[0], 0), 1e9)), Max: int(min(max(n[1], 0), 1e9))}, true
	})
}

// readUnit reads the legacy keys of a body.
func (f *file) readUnit(t *table) {
	f.onlyLegacy(t, "ground", "top_speed", "claim_damage", "floor", "range")
	if f.isLegacy() {
		t.require("top_speed")
	}
	u := extend(&f.legacy.Units)
	t.flag("ground", &u.Ground)
	t.number("top_speed", &u.TopSpeed)
	integer(t, "claim_damage", &u.Damage)
	read(t, "floor", &u.Floor, "a number", func(value any) (*float64, bool) {
		height, ok := toNumber(value)
		return &height, ok
	})
	t.number("range", &u.Range)
}

// readForm reads the legacy keys of a weapon.
func (f *file) readForm(t *table) {
	f.onlyLegacy(t, "form", "splash_part")
	w := extend(&f.legacy.Weapons)
	choice(t, "form", &w.Form, "bullet", "rocket", "bomb")
	t.requireEffect(t.has("splash"), "with splash", "splash_part")
	if t.has("splash") {
		w.SplashPart = "splash"
	}
	t.name("splash_part", &w.SplashPart)
}

// extend adds an item to a list that runs beside an array of tables. The list
// never moves, so that the pointers to its items' fields stay good.
func extend[T any](list *[]T) *T {
	if *list == nil {
		*list = make([]T, 0, maxItems)
	}
	*list = (*list)[:len(*list)+1]
	return &(*list)[len(*list)-1]
}
