//go:build !linux

package watch

// hasWriter is false on a system that does not say whether a file is open for writing.
func hasWriter(string) bool { return false }
