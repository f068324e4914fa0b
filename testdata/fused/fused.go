// Package fused breaks the rule against fused arithmetic, to show that the check
// for it can fail.
package fused

// MulAdd compiles to one instruction on arm64.
func MulAdd(a, b, c float64) float64 { return a*b + c }
