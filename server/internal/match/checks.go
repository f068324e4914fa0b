package match

import (
	"errors"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/sim"
)

// fail returns nil for nil. Otherwise it emits an error that starts with what was being done, and returns that.
func (m *Match) fail(doing string, err error) error {
	if err == nil {
		return nil
	}
	err = fmt.Errorf("%s: %w", doing, err)
	m.emit(Failed{err})
	return err
}

// ReportUnknown reports an id that is neither a player's, an NPC's nor Nobody, for a call of the rules that returns no error.
func (m *Match) ReportUnknown(doing string, id sim.BodyID) {
	if id != sim.Nobody && !m.driven().Has(id) {
		_ = m.fail(doing, fmt.Errorf("there is no player or NPC %d", id))
	}
}

// Fail reports why a call of the rules was refused, and returns that.
func (m *Match) Fail(doing string, err error) error { return m.fail(doing, err) }

func (m *Match) checkAlive(id sim.BodyID) error {
	if !m.World.Alive().Has(id) {
		return fmt.Errorf("there is no living body %d", id)
	}
	return nil
}

// checkSimulated is checkAlive for a change to what a client predicts.
func (m *Match) checkSimulated(id sim.BodyID) error {
	if m.cfg.Clients.Reported {
		return errors.New("this room's clients move and arm their own bodies")
	}
	return m.checkAlive(id)
}

func checkNotNegative(amount int) error {
	if amount < 0 {
		return fmt.Errorf("the amount is %d, and must not be negative", amount)
	}
	return nil
}

func checkLasts(lasts time.Duration) error {
	if lasts < 0 || lasts > sim.MaxEffect {
		return fmt.Errorf("an effect lasts from 0s to %v, and not %v", sim.MaxEffect, lasts)
	}
	return nil
}
