package game

import (
	"github.com/hindsight/hindsight/server/internal/terminal"
	"github.com/hindsight/hindsight/server/room"
)

// readRoom comes after the rules, which say how many seats a legacy game has.
func (f *file) readRoom(t *table) {
	cfg := &f.cfg
	seats := cfg.Seats()
	integer(t, "capacity", &cfg.Capacity)
	if t.has("capacity") {
		within(t, "capacity", cfg.Capacity, 1, seats)
	}
	integer(t, "fill", &cfg.Fill)

	params := t.sub("params")
	params.ownKeys = true
	t.locate("params", &cfg.Params)
	for _, name := range params.keysInOrder() {
		var value any
		read(params, name, &value, "text in quotes, a number, true or false", toParam)
		if err := (room.Params{name: value}).Check(); err != nil {
			params.fail(name, "%s", terminal.Escape(err.Error()))
		}
		if cfg.Params == nil {
			cfg.Params = room.Params{}
		}
		cfg.Params[name] = value
	}
}

func toParam(value any) (any, bool) {
	switch value.(type) {
	case string, bool:
		return value, true
	}
	return toNumber(value)
}
