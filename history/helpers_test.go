package history

import (
	"github.com/hindsight/hindsight/sim"
)

func view(from, to sim.Tick, fraction sim.Fraction) View {
	return View{From: from, To: to, Fraction: fraction}
}
