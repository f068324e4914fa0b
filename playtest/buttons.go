package playtest

import (
	"strings"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// Press holds down a button by its name: jump, crouch, sprint, reload, prone, lean_left, lean_right or one of the game's own.
// Any other name fails the test.
func (p *Player) Press(button string) {
	p.session.t.Helper()
	p.Buttons |= p.buttonNamed(button)
}

// Release lets go of a button.
func (p *Player) Release(button string) {
	p.session.t.Helper()
	p.Buttons &^= p.buttonNamed(button)
}

// Tap presses a button and releases it. It plays for just long enough that a tick has the button down and a later one up.
func (p *Player) Tap(button string) {
	p.session.t.Helper()
	p.Press(button)
	tick := time.Second / time.Duration(p.Welcome().Game.TickRate)
	p.session.Run(p.frameTime + 2*tick)
	p.Release(button)
	p.session.Run(p.frameTime + 2*tick)
}

func (p *Player) buttonNamed(name string) sim.Buttons {
	t := p.session.t
	t.Helper()
	welcome := p.Welcome()
	if welcome == nil {
		t.Fatalf("the player cannot press %q, since it never joined: %v", name, p.Lost)
		return 0
	}
	button := welcome.Game.Button(name)
	if button == 0 {
		t.Fatalf("there is no button %q: there are %s and the game's own %q",
			name, strings.Join(message.StockButtons(), ", "), welcome.Game.Buttons)
	}
	return button
}
