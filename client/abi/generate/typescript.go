package generate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/client/abi"
)

const scriptHeader = "// Code generated from the tables of client/abi by `" + command + "`. DO NOT EDIT."

// scriptTypes returns an interface for each record, a union for each choice, and the events by name.
func scriptTypes() string {
	var p page
	p.line("%s", scriptHeader)
	p.line(`import type * as convert from "../convert.js";`)
	for _, t := range allTypes() {
		p.line("")
		if t.Internal {
			p.line("/** @internal %s */", t.Doc)
		} else {
			p.line("/** %s */", t.Doc)
		}
		if t.Form == abi.Choice {
			p.line("export type %s = %s;", t.Name, strings.Join(quoted(t.Choices()), " | "))
		} else {
			writeInterface(&p, t)
		}
	}
	p.line("\n/** What `Client.on` gives, by the event's type. */")
	writeEvents(&p, "Events", false)
	p.line("\n/** @internal The events that the SDK keeps to itself. */")
	writeEvents(&p, "InternalEvents", true)
	return p.String()
}

func writeInterface(p *page, t *abi.Type) {
	extends := ""
	for _, f := range t.Fields {
		if f.Embedded {
			extends = " extends " + f.Type.Name
		}
	}
	p.line("export interface %s%s {", t.Name, extends)
	for _, f := range t.Fields {
		if !f.Embedded {
			p.line("  /** %s */", f.Doc)
			p.line("  %s: %s;", f.Name, scriptType(f.Type, t.Internal))
		}
	}
	p.line("}")
}

func writeEvents(p *page, name string, internal bool) {
	p.line("export interface %s {", name)
	for _, e := range abi.Events() {
		if e.Type.Internal == internal {
			p.line("  /** %s */", e.Doc)
			p.line("  %s: %s;", e.Name, e.Type.Name)
		}
	}
	p.line("}")
}

// scriptType returns a type in TypeScript. With asRead, a record lacks the fields that the SDK adds.
func scriptType(t *abi.Type, asRead bool) string {
	if t.Script != nil {
		return "convert." + t.Script.Type
	}
	switch t.Form {
	case abi.Integer, abi.Number:
		return "number"
	case abi.Flag:
		return "boolean"
	case abi.Text:
		return "string"
	case abi.Bytes:
		return "Uint8Array"
	case abi.Triangles:
		return "Float32Array"
	case abi.Optional:
		return scriptType(t.Item, asRead) + " | null"
	case abi.List:
		if t.ReadOnly {
			return "readonly " + scriptType(t.Item, asRead) + "[]"
		}
		if t.Item.Form == abi.Optional {
			return "(" + scriptType(t.Item, asRead) + ")[]"
		}
		return scriptType(t.Item, asRead) + "[]"
	}
	if asRead {
		return withoutAddedFields(t, t.Name)
	}
	return t.Name
}

func withoutAddedFields(t *abi.Type, name string) string {
	var added []string
	for _, f := range flatFields(t) {
		if f.AddedBySDK {
			added = append(added, f.Name)
		}
	}
	if len(added) == 0 {
		return name
	}
	return fmt.Sprintf("Omit<%s, %s>", name, strings.Join(quoted(added), " | "))
}

// scriptReaders returns a function for each record in an answer, which reads what [abi.Numbers] wrote.
func scriptReaders() string {
	var p page
	p.line("%s", scriptHeader)
	p.line(`import * as convert from "../convert.js";`)
	p.line(`import type { Reader } from "../reader.js";`)
	p.line(`import type * as types from "./types.js";`)
	p.line("\n/** Of the core's interface. */")
	p.line("export const REVISION = %d;", abi.Revision)
	answers := slices.DeleteFunc(abi.Answers(), func(t *abi.Type) bool { return t.Refilled })
	for _, t := range namedTypes(answers) {
		if t.Form != abi.Record || !slices.ContainsFunc(t.Fields, func(f abi.Field) bool { return !f.AddedBySDK }) {
			continue
		}
		p.line("\nexport function read%s(reader: Reader): %s {", t.Name, withoutAddedFields(t, "types."+t.Name))
		p.line("  return {")
		for _, f := range flatFields(t) {
			if !f.AddedBySDK {
				p.line("    %s: %s,", f.Name, readExpression(f.Type))
			}
		}
		p.line("  };")
		p.line("}")
	}
	return p.String()
}

func readExpression(t *abi.Type) string {
	if t.Script != nil {
		return fmt.Sprintf("convert.%s(%s, reader)", t.Script.Function, readExpression(t.Script.From))
	}
	switch t.Form {
	case abi.Integer, abi.Number:
		return "reader.number()"
	case abi.Flag:
		return "reader.flag()"
	case abi.Text:
		return "reader.text()"
	case abi.Bytes:
		return "reader.bytes()"
	case abi.Triangles:
		return "reader.floats()"
	case abi.Choice:
		return "reader.text() as types." + t.Name
	case abi.Optional:
		return "reader.flag() ? " + readExpression(t.Item) + " : null"
	case abi.List:
		return "reader.list(() => " + readExpression(t.Item) + ")"
	}
	return "read" + t.Name + "(reader)"
}
