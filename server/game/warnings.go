package game

import (
	"fmt"
	"math"
	"strconv"

	"github.com/hindsight/hindsight/sim/geom"
)

func (f *file) warn(warning string) { f.cfg.Warnings = append(f.cfg.Warnings, warning) }

// warnAtField warns at the file, line and key that a field was read from.
func (f *file) warnAtField(field any, format string, args ...any) {
	f.warn(f.doc.errorAtField(field, fmt.Sprintf(format, args...)).Error())
}

// roughly rounds to three digits.
func roughly(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64)
	return rounded
}

func position(p geom.Vec3) string {
	centimetres := func(x float64) float64 { return math.Round(x*100)/100 + 0 } // the sum turns -0 into 0
	return fmt.Sprintf("[%.2f %.2f %.2f]", centimetres(p.X), centimetres(p.Y), centimetres(p.Z))
}
