package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

type replayEntitiesCmd struct {
	recording
	At *moment `placeholder:"TIME" help:"How far into the recording, such as 2:30. By default, its end."`
}

func (c *replayEntitiesCmd) Run(con console) error {
	return c.read(con, func(f *replay.File) error {
		tick := f.End
		if c.At != nil && time.Duration(*c.At) > f.Duration() {
			return fmt.Errorf("--at is %v, and the recording ends at %v", *c.At, moment(f.Duration()))
		}
		if c.At != nil {
			tick = f.TimeAt(time.Duration(*c.At)).Tick()
		}
		table, err := f.Entities(tick, tick)
		if err != nil {
			return err
		}
		entities := []verdict.EntityExplanation{}
		var rows []row
		for slot := 0; table != nil && slot < table.Slots(); slot++ {
			if e := table.At(slot, tick); e != nil {
				told := verdict.ExplainEntity(e, e.Path.At(tick.Time()), &f.Game)
				entities = append(entities, told)
				rows = append(rows, entityRow(&told))
			}
		}
		if len(entities) == 0 && !c.JSON {
			con.note("the match has no entities at that time")
		}
		return show(con.out, c.JSON, map[string]any{"tick": tick, "entities": entities}, rows...)
	})
}

// entityRow describes an entity, or the fields of a player.
func entityRow(e *verdict.EntityExplanation) row {
	var fields []string
	for _, field := range e.Fields {
		fields = append(fields, fieldText(field))
	}
	if e.Kind == "" {
		return line(fmt.Sprint("player ", e.ID.Slot()), "%s", strings.Join(fields, ", "))
	}
	facts := []string{e.Kind + " at " + placeText(geom.Vec3{X: e.Pos[0], Y: e.Pos[1], Z: e.Pos[2]})}
	if e.Carrier != nil {
		facts[0] = fmt.Sprintf("%s carried by body %d", e.Kind, *e.Carrier)
	}
	if !e.Active {
		facts = append(facts, "inactive")
	}
	if e.Team != sim.NoTeam {
		facts = append(facts, fmt.Sprint("team ", e.Team))
	}
	if e.Owner != nil {
		facts = append(facts, fmt.Sprint("owned by body ", *e.Owner))
	}
	if e.Health > 0 {
		facts = append(facts, fmt.Sprint("health ", e.Health))
	}
	return line(fmt.Sprint("entity ", e.ID), "%s", strings.Join(append(facts, fields...), ", "))
}

func fieldText(field verdict.FieldExplanation) string {
	text := fmt.Sprintf("%s = %v", field.Name, cmp.Or(field.Value, any("none")))
	if field.SeenBy != "everyone" {
		text += " (seen by " + field.SeenBy + ")"
	}
	return text
}
