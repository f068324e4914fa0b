package level

import "math"

// A shell is the triangles of one surface that shared edges join: a wall, a crate, a fence. Only
// surfaces that have a penetration have shells, which tell a bullet where it leaves what it has entered.

// shell is the number of one, times two, plus one if it is closed.
type shell uint32

func (s shell) closed() bool { return s&1 != 0 }

// edge is two corners of a surface's triangles, the lesser first.
type edge struct {
	a, b    point
	surface uint16
}

// edgeUse is the triangles that have an edge.
type edgeUse struct {
	face uint32 // one of them
	odd  bool   // their number is, so the edge is on the rim of a hole
}

// findShells fills in faceShells, unless no bullet goes through the level.
func (l *Level) findShells() {
	var pierced []uint32
	for i, surface := range l.faceSurfaces {
		if l.surfaces[surface].Penetration > 0 {
			pierced = append(pierced, uint32(i))
		}
	}
	if len(pierced) == 0 {
		return
	}

	sets := newFaceSets(len(l.faces))
	edges := make(map[edge]edgeUse, len(pierced)*3/2)
	for _, i := range pierced {
		for _, e := range l.edgesOf(i) {
			use, shared := edges[e]
			if shared {
				sets.join(use.face, i)
			}
			edges[e] = edgeUse{face: i, odd: !use.odd}
		}
	}

	// What stands on the ground often has no underside, and is closed all the same.
	const flat = 0.001 // metres by which the rim of such a hole may rise
	lowest := make([]float32, len(l.faces))
	for _, i := range pierced {
		lowest[sets.root(i)] = math.MaxFloat32
	}
	for _, i := range pierced {
		f := &l.faces[i]
		root := sets.root(i)
		lowest[root] = min(lowest[root], f[0].z, f[1].z, f[2].z)
	}
	holed := make([]bool, len(l.faces))
	raised := make([]bool, len(l.faces)) // it is not flat on the ground
	for _, i := range pierced {
		root := sets.root(i)
		for _, e := range l.edgesOf(i) {
			aboveGround := max(e.a.z, e.b.z)-lowest[root] > flat
			raised[root] = raised[root] || aboveGround
			holed[root] = holed[root] || aboveGround && edges[e].odd
		}
	}

	l.faceShells = make([]shell, len(l.faces))
	for _, i := range pierced {
		root := sets.root(i)
		l.faceShells[i] = shell(root * 2)
		if raised[root] && !holed[root] {
			l.faceShells[i]++
		}
	}
}

func (l *Level) edgesOf(face uint32) (edges [3]edge) {
	f := &l.faces[face]
	for i := range edges {
		a, b := f[i], f[(i+1)%3]
		if b.less(a) {
			a, b = b, a
		}
		edges[i] = edge{a, b, l.faceSurfaces[face]}
	}
	return edges
}

func (p point) less(q point) bool {
	switch {
	case p.x != q.x:
		return p.x < q.x
	case p.y != q.y:
		return p.y < q.y
	}
	return p.z < q.z
}

// faceSets is a union-find: it has the parent of each face.
type faceSets []uint32

func newFaceSets(faces int) faceSets {
	sets := make(faceSets, faces)
	for i := range sets {
		sets[i] = uint32(i)
	}
	return sets
}

func (s faceSets) root(face uint32) uint32 {
	for s[face] != face {
		s[face] = s[s[face]]
		face = s[face]
	}
	return face
}

func (s faceSets) join(a, b uint32) { s[s.root(b)] = s.root(a) }
