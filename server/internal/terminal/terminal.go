// Package terminal makes users' text safe to print.
package terminal

import (
	"strconv"
	"strings"
)

// Escape escapes what a terminal would act on or hide.
func Escape(text string) string {
	var b strings.Builder
	for _, r := range text {
		if strconv.IsPrint(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}
