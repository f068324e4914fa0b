package replay

import (
	"strings"
	"unicode"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

// decoder reads the inflated payloads of one file: first its header, and then its chunks in any
// order and from any goroutine. A chunk comes without its End and the bodies of blended verdicts.
type decoder interface {
	header(payload []byte) (Header, level.Hash, error)
	chunk(payload []byte) (*Chunk, error)
}

func newDecoder(format uint16) decoder {
	if format == 1 {
		return new(format1)
	}
	return new(currentFormat)
}

// decodeHeader returns a header whose game can be played and whose names are safe to print,
// and the hash of its level.
func decodeHeader(d decoder, payload []byte) (Header, level.Hash, error) {
	h, hash, err := d.header(payload)
	if err != nil {
		return h, hash, err
	}
	sanitize(&h.Room)
	sanitizeGame(&h.Game)
	return h, hash, h.Game.Check()
}

// decodeChunk returns a chunk whose names and ids are safe to print.
func decodeChunk(d decoder, payload []byte) (*Chunk, error) {
	c, err := d.chunk(payload)
	if err != nil {
		return nil, err
	}
	for _, e := range c.Events {
		if joined, ok := e.Event.(*message.Joined); ok {
			sanitize(&joined.Name)
		}
	}
	for i := range c.Verdicts {
		v := &c.Verdicts[i]
		sanitizePlayer(&v.Shooter)
		sanitizePlayer(&v.Target.Player)
		for j := range v.Wounds {
			sanitizePlayer(&v.Wounds[j].Victim)
		}
		for _, b := range v.Bullets {
			for j := range b.Segments {
				sanitize(&b.Segments[j].Surface)
			}
		}
	}
	return c, nil
}

func sanitizeGame(g *message.Game) {
	sanitize(&g.Name)
	for i := range g.Kinds {
		sanitize(&g.Kinds[i].Name)
		for j := range g.Kinds[i].States {
			sanitize(&g.Kinds[i].States[j].Name)
		}
		for j := range g.Kinds[i].Shape.Hitboxes {
			sanitize(&g.Kinds[i].Shape.Hitboxes[j].Part)
		}
	}
	for i := range g.Physics.Covers {
		sanitize(&g.Physics.Covers[i].Name)
	}
	for i := range g.Weapons {
		sanitize(&g.Weapons[i].Name)
		for j := range g.Weapons[i].Multipliers {
			sanitize(&g.Weapons[i].Multipliers[j].Part)
		}
	}
	for i := range g.Buttons {
		sanitize(&g.Buttons[i])
	}
	for i := range g.Entities {
		sanitize(&g.Entities[i].Name)
		sanitizeFields(g.Entities[i].Fields)
	}
	sanitizeFields(g.PlayerFields)
}

func sanitizeFields(fields []sim.Field) {
	for i := range fields {
		sanitize(&fields[i].Name)
		for j := range fields[i].Choices {
			sanitize(&fields[i].Choices[j])
		}
	}
}

func sanitizePlayer(p *verdict.Player) {
	sanitize(&p.ID)
	sanitize(&p.Name)
}

func sanitize(text *string) { *text = printable(*text) }

// printable replaces the characters that a terminal would act on.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
