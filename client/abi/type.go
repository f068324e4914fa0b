package abi

// Form is how a value is laid out.
type Form uint8

// The forms.
const (
	Integer Form = iota
	Number
	Flag
	Text
	Bytes
	Triangles // a list of nine numbers for each
	Choice    // a text that is one of Choices
	Optional  // an Item, or nothing
	List      // of Items
	Record    // of Fields
)

// Type describes a value as a host gets it: in metres, seconds and radians.
type Type struct {
	Form      Form
	Name, Doc string // of a record or a choice
	Fields    []Field
	Item      *Type
	Choices   func() []string

	// ReadOnly is set for a list that the SDK shares between frames.
	ReadOnly bool
	// Internal is set for a record that the SDK uses and does not show to a game.
	Internal bool
	// Refilled is set for an answer that the SDK reads into old objects, with a reader of its own.
	Refilled bool
	// Script is set if the SDK shows the value in a handier form.
	Script *Conversion
}

// Conversion names a TypeScript type of the SDK, and its function that makes one from the value and the game.
type Conversion struct {
	From           *Type // as the core writes it
	Type, Function string
}

// Field is one row of a record's table.
type Field struct {
	Name, Doc string
	Type      *Type
	// Embedded is set if the fields of Type count as the record's own.
	Embedded bool
	// AddedBySDK is set for what only a host can know. The core writes nothing for it.
	AddedBySDK bool
}

// Event describes one type of event.
type Event struct {
	Name, Doc string
	Type      *Type // a record
}

// Encoder lays values out for a host. The calls follow the order of the tables.
type Encoder interface {
	Integer(value int)
	Number(value float64)
	Flag(value bool)
	Text(value string)
	Bytes(value []byte)
	// Optional is followed by the value, if it is present.
	Optional(present bool)
	BeginList(length int)
	EndList()
	BeginRecord()
	// Key is followed by the field's value.
	Key(name string)
	EndRecord()
}
