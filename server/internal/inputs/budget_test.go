package inputs

import (
	"testing"

	"github.com/hindsight/hindsight/sim"
)

func TestABudgetPaysForATickOnceAndRefillsSlowly(t *testing.T) {
	b := newBudget(64) // of 96 ticks
	for _, step := range []struct {
		name             string
		now, first, last sim.Tick
		cost             sim.Tick
		paid             bool
	}{
		{"a stall", 1000, 981, 1000, 20, true},
		{"another shot of it", 1000, 990, 1000, 0, true},
		{"a longer one", 1000, 905, 1000, 76, true},
		{"with nothing left", 1001, 1001, 1001, 0, false},
		{"more than has come back", 1080, 1070, 1080, 0, false},
		{"what has come back", 1080, 1071, 1080, 10, true},
		{"ticks that share their bits with paid ones", 1256, 1237, 1256, 20, true},
		{"more than it ever holds", 9000, 8904, 9000, 0, false},
		{"ticks that it has forgotten", 9000, 8000, 8001, 0, false},
		{"all that it holds", 9000, 8905, 9000, 96, true},
	} {
		b.advance(step.now)
		cost, paid := b.pay(step.first, step.last)
		if cost != step.cost.Time() || paid != step.paid {
			t.Errorf("%s: paid is %v at a cost of %d ticks, want %v and %d", step.name, paid, cost.Tick(), step.paid, step.cost)
		}
	}
}

func TestANewConnectionDoesNotRefillTheBudget(t *testing.T) {
	last := Client{budget: newBudget(64)}
	last.budget.advance(1000)
	last.budget.pay(905, 1000)

	next := Client{budget: newBudget(64)}
	next.Succeed(&last)
	next.budget.advance(1008)
	if next.budget.left != sim.OneTick {
		t.Errorf("8 ticks after it was empty, it has %d ticks", next.budget.left.Tick())
	}
}

func TestAChangeOfGameDoesNotRefillTheBudget(t *testing.T) {
	last := Client{budget: newBudget(64)}
	last.budget.advance(1000)
	last.budget.pay(929, 1000) // which leaves a quarter

	next := Client{budget: newBudget(128)}
	next.KeepBudget(&last)
	next.budget.advance(1008)
	if want := sim.Tick(192/4 + 1).Time(); next.budget.left != want {
		t.Errorf("%v is left, want %v", next.budget.left, want)
	}
}
