package message

import (
	"fmt"
	"unicode/utf8"
)

// Custom is a game's own event.
type Custom struct{ Name, Data string }

// State sets one key of a room's state, which is a game's own and which late
// joiners get too. An empty value removes the key.
type State struct{ Key, Value string }

// Bounds on Custom and State. Names and keys are text; data and values are any bytes.
const (
	MaxCustomName = 32
	MaxCustomData = 1024
	MaxStateKeys  = 64
)

// Check returns why c, or a State of the same key and value, is out of bounds.
func (c Custom) Check() error {
	switch {
	case c.Name == "" || len(c.Name) > MaxCustomName || !utf8.ValidString(c.Name):
		return fmt.Errorf("the name %.40q is not 1 to %d bytes of UTF-8", c.Name, MaxCustomName)
	case len(c.Data) > MaxCustomData:
		return fmt.Errorf("%q has %d bytes, and the most is %d", c.Name, len(c.Data), MaxCustomData)
	}
	return nil
}
