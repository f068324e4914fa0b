package cli

import (
	"fmt"
	"strings"

	"github.com/hindsight/hindsight/server/room"
)

// roomReport is what game check says of a game's rooms.
type roomReport struct {
	Capacity int         `json:"capacity"`
	Fill     int         `json:"fill,omitempty"`
	Params   room.Params `json:"params,omitempty"`
}

func reportRoom(cfg *room.Config) roomReport {
	return roomReport{Capacity: cfg.Seats(), Fill: cfg.Fill, Params: cfg.Params}
}

func (r roomReport) roomRows() []row {
	rows := []row{line("capacity", "%d players", r.Capacity)}
	if r.Fill > 0 {
		rows = append(rows, line("bots", "make the players up to %d while a person is there", r.Fill))
	}
	var params []string
	for _, name := range r.Params.Names() {
		value := fmt.Sprint(r.Params[name])
		if text, isText := r.Params[name].(string); isText {
			value = fmt.Sprintf("%.40q", text)
		}
		params = append(params, name+" = "+value)
	}
	if len(params) > 0 {
		rows = append(rows, line("parameters", "%s", strings.Join(params, ", ")))
	}
	return rows
}
