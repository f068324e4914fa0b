//go:build !unix

package watch

// identity is empty on a system whose files have no time of change besides that of modification.
type identity struct{}

func identityOf(string) identity { return identity{} }
