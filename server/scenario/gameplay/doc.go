// Package gameplay holds only tests: entities, doors, volumes, states and pushes, as real clients meet them.
package gameplay
