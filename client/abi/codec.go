package abi

import (
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/transport/message"
)

// This file has the functions that the tables are written with. None is inlined, and they pass pointers,
// since a copy of their code or their values for each row would make the core larger.

// writer is an encoder, and the game that gives ticks and indexes their meaning.
type writer struct {
	Encoder
	game *message.Game // nil before the welcome
}

// codec is a Type, and the way to write a Go value as one.
type codec[T any] struct {
	*Type
	write       func(*writer, T)
	writeFields func(*writer, T) // of a record, without its beginning and end
}

// row is a Field, and the way to write it from the Go value of its record.
type row[T any] struct {
	Field
	write func(*writer, T)
}

// record returns the codec of a table.
//
//go:noinline
func record[T any](name, doc string, rows ...*row[T]) *codec[T] {
	c := &codec[T]{Type: &Type{Form: Record, Name: name, Doc: doc}}
	for _, r := range rows {
		c.Fields = append(c.Fields, r.Field)
	}
	writeFields := func(w *writer, value T) {
		for i := range rows {
			rows[i].write(w, value)
		}
	}
	c.writeFields = writeFields
	c.write = func(w *writer, value T) {
		w.BeginRecord()
		writeFields(w, value)
		w.EndRecord()
	}
	return c
}

// internal marks a record as one that the SDK does not show.
//
//go:noinline
func internal[T any](c *codec[T]) *codec[T] {
	c.Internal = true
	return c
}

// refilled marks an answer as one that needs no generated reader.
func refilled[T any](c *codec[T]) *codec[T] {
	c.Refilled = true
	return c
}

// readOnly marks a list as one that a game must not change.
func readOnly(t *Type) *Type {
	t.ReadOnly = true
	return t
}

// field returns a row.
//
//go:noinline
func field[T, V any](name string, of *codec[V], get func(T) V, doc string) *row[T] {
	return &row[T]{Field{Name: name, Doc: doc, Type: of.Type}, func(w *writer, value T) {
		w.Key(name)
		of.write(w, get(value))
	}}
}

// gameField returns a row whose value depends on the game too.
//
//go:noinline
func gameField[T, V any](name string, of *codec[V], get func(*message.Game, T) V, doc string) *row[T] {
	return &row[T]{Field{Name: name, Doc: doc, Type: of.Type}, func(w *writer, value T) {
		w.Key(name)
		of.write(w, get(w.game, value))
	}}
}

// embed returns a row that stands for all the rows of another record.
//
//go:noinline
func embed[T, V any](of *codec[V], get func(T) V) *row[T] {
	return &row[T]{Field{Type: of.Type, Embedded: true}, func(w *writer, value T) { of.writeFields(w, get(value)) }}
}

// addedBySDK returns a row that the core does not write.
//
//go:noinline
func addedBySDK[T any](name string, of *Type, doc string) *row[T] {
	return &row[T]{Field{Name: name, Doc: doc, Type: of, AddedBySDK: true}, func(*writer, T) {}}
}

// list returns the codec of a slice.
//
//go:noinline
func list[T any](item *codec[T]) *codec[[]T] {
	return listOfRecords(via(item, func(value *T) T { return *value }))
}

// listOfRecords is list for a codec that takes pointers, so that no item is copied.
//
//go:noinline
func listOfRecords[T any](item *codec[*T]) *codec[[]T] {
	return &codec[[]T]{Type: &Type{Form: List, Item: item.Type}, write: func(w *writer, items []T) {
		w.BeginList(len(items))
		for i := range items {
			item.write(w, &items[i])
		}
		w.EndList()
	}}
}

// optional returns a codec that writes nothing in place of one value, such as nil.
//
//go:noinline
func optional[T comparable](item *codec[T], none T) *codec[T] {
	return &codec[T]{Type: &Type{Form: Optional, Item: item.Type}, write: func(w *writer, value T) {
		w.Optional(value != none)
		if value != none {
			item.write(w, value)
		}
	}}
}

// via returns a codec that converts its value for another.
//
//go:noinline
func via[T, V any](of *codec[V], convert func(T) V) *codec[T] {
	return &codec[T]{Type: of.Type, write: func(w *writer, value T) { of.write(w, convert(value)) }}
}

// converted returns a codec whose values the SDK shows in a form of its own. See [Conversion].
//
//go:noinline
func converted[T any](of *codec[T], scriptType, function string) *codec[T] {
	t := *of.Type
	t.Script = &Conversion{From: of.Type, Type: scriptType, Function: function}
	return &codec[T]{Type: &t, write: of.write}
}

// choice returns the codec of a text that is one of a few.
//
//go:noinline
func choice(name, doc string, choices func() []string) *codec[string] {
	return &codec[string]{Type: &Type{Form: Choice, Name: name, Doc: doc, Choices: choices}, write: text.write}
}

// namesOf returns every name that the String method of an enumeration has.
func namesOf[T interface {
	~uint8
	fmt.Stringer
}]() (names []string) {
	for value := range 256 {
		if name := T(value).String(); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
