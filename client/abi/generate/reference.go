package generate

import (
	"fmt"
	"strings"

	"github.com/hindsight/hindsight/client/abi"
)

const referenceIntroduction = `# Frames and events

This page lists all that the client core tells its host. The [browser client](client.md) has these names and types, and
[another host](webassembly.md#answers) reads an answer's fields in this order. Units are metres, seconds and radians, and Z is up.
Triangles are nine numbers each, and in the browser client a ` + "`Float32Array`" + `. That client also gives
[fields](client.md#entities), [states](client.md#abilities-and-effects) and properties by name, and an absent value as null.

It is generated from the tables in ` + "`client/abi`, by `" + command + "`."

const keptBySDK = "The browser client keeps it to itself."

// reference returns the page of the docs that has every event and type.
func reference() string {
	var p page
	p.line("%s", referenceIntroduction)
	p.line("\n## Events\n")
	p.line("| Event | Has | Meaning |\n|---|---|---|")
	for _, e := range abi.Events() {
		doc := e.Doc
		if e.Type.Internal {
			doc += " " + keptBySDK
		}
		p.line("| `%s` | %s | %s |", e.Name, typeInWords(e.Type), doc)
	}
	p.line("\n## Types")
	for _, t := range allTypes() {
		p.line("\n### %s\n", t.Name)
		if t.Internal {
			p.line("%s %s\n", t.Doc, keptBySDK)
		} else {
			p.line("%s\n", t.Doc)
		}
		if t.Form == abi.Choice {
			p.line("One of `%s`.", strings.Join(t.Choices(), "`, `"))
		} else {
			writeTable(&p, t)
		}
	}
	return p.String()
}

func writeTable(p *page, t *abi.Type) {
	p.line("| Field | Type | Meaning |\n|---|---|---|")
	for _, f := range t.Fields {
		switch {
		case f.Embedded:
			p.line("| | %s | All of its fields. |", typeInWords(f.Type))
		case f.AddedBySDK && f.Type.Script != nil:
			p.line("| `%s` | `%s`, only in the browser client | %s |", f.Name, f.Type.Script.Type, f.Doc)
		case f.AddedBySDK:
			p.line("| `%s` | %s, only in the browser client | %s |", f.Name, typeInWords(f.Type), f.Doc)
		default:
			p.line("| `%s` | %s | %s |", f.Name, typeInWords(f.Type), f.Doc)
		}
	}
}

func typeInWords(t *abi.Type) string {
	if t.Script != nil {
		return fmt.Sprintf("%s; in the browser client `%s`", typeInWords(t.Script.From), t.Script.Type)
	}
	switch t.Form {
	case abi.Optional:
		return "optional " + typeInWords(t.Item)
	case abi.List:
		return "list of " + typeInWords(t.Item)
	case abi.Triangles:
		return "triangles"
	case abi.Record, abi.Choice:
		return fmt.Sprintf("[%s](#%s)", t.Name, strings.ToLower(t.Name))
	}
	return [...]string{abi.Integer: "integer", abi.Number: "number", abi.Flag: "flag", abi.Text: "text", abi.Bytes: "bytes"}[t.Form]
}
