package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

type replayEventsCmd struct {
	recording
	Type []string `enum:"joined,left,spawn,hit,kill,pickup,entity_hit,match_end,judge,state,custom,stall" help:"Only: ${enum}."`
}

// eventJSON is an event as "replay events" gives it to programs.
type eventJSON struct {
	Seconds  float64  `json:"seconds"`
	Tick     sim.Tick `json:"tick"`
	Type     string   `json:"type"`
	Sentence string   `json:"sentence"`

	Body     *sim.BodyID  `json:"body,omitempty"` // whom it happened to, or who took a pickup
	Attacker *sim.BodyID  `json:"attacker,omitempty"`
	Entity   sim.EntityID `json:"entity,omitempty"`
	Kind     string       `json:"kind,omitempty"` // of the entity
	Damage   int          `json:"damage,omitempty"`
	Absorbed int          `json:"absorbed,omitempty"`
	Health   *int         `json:"health,omitempty"`
}

// Run prints each event as it is read, so that memory does not grow with the file.
func (c *replayEventsCmd) Run(con console) error {
	return c.read(con, func(f *replay.File) error {
		out := bufio.NewWriter(con.out)
		if c.JSON {
			_, _ = out.WriteString(`{"events":[`) // Flush reports an error
		}
		failure := c.printEvents(out, f)
		if c.JSON {
			_, _ = out.WriteString("]}\n")
		}
		return cmp.Or(out.Flush(), failure)
	})
}

func (c *replayEventsCmd) printEvents(out io.Writer, f *replay.File) error {
	narrator := eventNarrator{game: &f.Game, names: map[sim.BodyID]string{}}
	separator := ""
	for chunk, err := range f.Chunks(0) {
		if err != nil {
			return err
		}
		for _, e := range chunk.Events {
			told := narrator.describe(e.Event)
			if told.Type == "" || len(c.Type) > 0 && !slices.Contains(c.Type, told.Type) {
				continue
			}
			at := max(f.Elapsed(e.Tick.Time()).Truncate(time.Millisecond), 0)
			told.Seconds = at.Seconds()
			told.Tick = e.Tick
			if c.JSON {
				_, _ = io.WriteString(out, separator) // Encode reports an error
				separator = ","
				err = json.NewEncoder(out).Encode(told)
			} else {
				_, err = fmt.Fprintf(out, "%9v  %-10s  %s\n", moment(at), told.Type, told.Sentence)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// eventNarrator words a recording's events, which it must be given in order.
type eventNarrator struct {
	game  *message.Game
	names map[sim.BodyID]string // of the last player with each id
}

// describe returns an event without its time. Its Type is empty if it is not worth listing.
func (n *eventNarrator) describe(event message.Event) eventJSON {
	switch e := event.(type) {
	case *message.Joined:
		n.names[e.Player] = e.Name
		return eventJSON{Type: "joined", Sentence: e.Name + " joined.", Body: &e.Player}
	case *message.Left:
		return eventJSON{Type: "left", Sentence: n.name(e.Player) + " left.", Body: &e.Player}
	case *message.Spawn:
		return eventJSON{Type: "spawn", Sentence: n.name(e.Body) + " spawned.", Body: &e.Body}
	case *message.Hit:
		return n.hit(e)
	case *message.Heal:
		sentence := fmt.Sprintf("%s got %d health%s, and has %d.", n.name(e.Target), e.Amount, n.cause(e.Healer), e.Health)
		return eventJSON{Type: "heal", Sentence: sentence, Body: &e.Target, Attacker: attacker(e.Healer), Health: &e.Health}
	case *message.Kill:
		sentence := n.name(e.Victim) + " died" + n.cause(e.Killer) + "."
		return eventJSON{Type: "kill", Sentence: sentence, Body: &e.Victim, Attacker: attacker(e.Killer)}
	case *message.Pickup:
		kind := n.game.Entities[e.Kind].Name
		sentence := fmt.Sprintf("%s took the %s (entity %d).", n.name(e.Body), kind, e.Entity)
		return eventJSON{Type: "pickup", Sentence: sentence, Body: &e.Body, Entity: e.Entity, Kind: kind}
	case *message.EntityHit:
		return n.entityHit(e)
	case *message.MatchEnd:
		return eventJSON{Type: "match_end", Sentence: "The match ended" + n.winner(e) + "."}
	case *message.Judging:
		return eventJSON{Type: "judge", Sentence: fmt.Sprintf("The judge is %v.", e.Judge)}
	case *message.State:
		return eventJSON{Type: "state", Sentence: fmt.Sprintf("The state %q is %q.", e.Key, e.Value)}
	case *message.Custom:
		return eventJSON{Type: "custom", Sentence: fmt.Sprintf("The rules sent %q.", e.Name)}
	case *message.Stall:
		return eventJSON{Type: "stall", Sentence: fmt.Sprintf("The server lost %d ticks.", e.Lost)}
	}
	return eventJSON{}
}

func (n *eventNarrator) hit(e *message.Hit) eventJSON {
	sentence := fmt.Sprintf("%s took %d damage%s", n.name(e.Victim), e.Damage, n.cause(e.Attacker))
	if e.Absorbed > 0 {
		sentence += fmt.Sprintf(", of which armour absorbed %d", e.Absorbed)
	}
	return eventJSON{
		Type:     "hit",
		Sentence: fmt.Sprintf("%s, and has %d health.", sentence, e.Health),
		Body:     &e.Victim,
		Attacker: attacker(e.Attacker),
		Damage:   e.Damage,
		Absorbed: e.Absorbed,
		Health:   &e.Health,
	}
}

func (n *eventNarrator) entityHit(e *message.EntityHit) eventJSON {
	kind := n.game.Entities[e.Kind].Name
	outcome := fmt.Sprintf("has %d health", e.Health)
	if e.Health == 0 {
		outcome = "broke"
	}
	return eventJSON{
		Type:     "entity_hit",
		Sentence: fmt.Sprintf("The %s (entity %d) took %d damage%s, and %s.", kind, e.Entity, e.Damage, n.cause(e.Attacker), outcome),
		Attacker: attacker(e.Attacker),
		Entity:   e.Entity,
		Kind:     kind,
		Damage:   e.Damage,
		Health:   &e.Health,
	}
}

func (n *eventNarrator) name(id sim.BodyID) string {
	return cmp.Or(n.names[id], fmt.Sprint("body ", id))
}

func (n *eventNarrator) cause(id sim.BodyID) string {
	if id == sim.Nobody {
		return ""
	}
	return " from " + n.name(id)
}

func (n *eventNarrator) winner(e *message.MatchEnd) string {
	switch {
	case e.Team != sim.NoTeam:
		return fmt.Sprintf(", and team %d won", e.Team)
	case e.Player != sim.Nobody:
		return ", and " + n.name(e.Player) + " won"
	}
	return ""
}

func attacker(id sim.BodyID) *sim.BodyID {
	if id == sim.Nobody {
		return nil
	}
	return &id
}
