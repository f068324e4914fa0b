package importer

import (
	"slices"
	"strings"
)

// solidity is what the names and visibility of an object, and of those above
// it, say about whether its mesh is solid.
type solidity struct {
	removed      bool // Godot would not import it
	navigation   bool // its mesh is only for finding paths
	invisible    bool
	collider     bool // it is there to be collided with, seen or not
	colliderOnly bool // and is named as not to be seen
}

func (s solidity) solid() bool {
	return !s.removed && !s.navigation && (!s.invisible || s.collider)
}

// unseen reports whether a game would not draw the mesh.
func (s solidity) unseen() bool { return s.invisible || s.colliderOnly }

// ignored reports whether nothing can make a mesh solid.
func (s solidity) ignored() bool { return s.removed || s.navigation }

// child returns the solidity of an object directly below one of solidity s. As
// in Godot, -noimp removes any node with its children and -occonly a mesh with
// its children, while the children of a navigation mesh are kept. An unnamed
// child is a piece of its parent.
func (s solidity) child(name string, hasMesh, invisible bool) solidity {
	s.invisible = s.invisible || invisible
	if name == "" {
		return s
	}
	words := splitWords(name)
	s.removed = s.removed || hasGodotSuffix(name, "noimp") || (hasMesh && hasGodotSuffix(name, "occonly"))
	s.navigation = hasGodotSuffix(name, "navmesh") || slices.Contains([]string{"navmesh", "navigationmesh"}, strings.Join(words, ""))
	s.collider = s.collider || namesCollider(name, words)
	s.colliderOnly = s.colliderOnly || hasGodotSuffix(name, "colonly") || hasGodotSuffix(name, "convcolonly") ||
		hasAnyWord(words, "ucx ubx ucp usp")
	return s
}

// namesCollider knows Godot's suffixes, Unreal's prefixes and the plain words.
func namesCollider(name string, words []string) bool {
	for _, suffix := range []string{"col", "convcol", "colonly", "convcolonly"} {
		if hasGodotSuffix(name, suffix) {
			return true
		}
	}
	if slices.Contains(words, "no") {
		return false
	}
	return hasAnyWord(words, "ucx ubx ucp usp collision collisions collider colliders")
}

// hasGodotSuffix matches as Godot's scene importer does, in any letter case:
// after "$" anywhere, or after "-" or "_" at the end. A copy's number, such as
// ".001", does not count.
func hasGodotSuffix(name, suffix string) bool {
	name = strings.TrimRightFunc(strings.ToLower(name), func(r rune) bool {
		// Godot has turned the characters that it forbids in names into "_" by then.
		return r <= ' ' || strings.ContainsRune(`0123456789_.:@/"%`, r)
	})
	return strings.Contains(name, "$"+suffix) || strings.HasSuffix(name, "-"+suffix) || strings.HasSuffix(name, "_"+suffix)
}
