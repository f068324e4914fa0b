package importer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// surfaceKey tells surfaces apart.
type surfaceKey struct {
	rule        int // the last that matches, or noRule
	blocks      level.Blocks
	penetration float64
}

const noRule = -1

// sortedTriangles are those of the level or of a part, by surface.
type sortedTriangles struct {
	plain  []geom.Triangle
	keys   []surfaceKey // rising
	groups []level.Group
}

// surfaceScope is what an object inherits about its triangles.
type surfaceScope struct {
	hits   []hit
	blocks *object // the nearest that has the property
	dst    *sortedTriangles
	part   int // whose dst is, or noPart
}

// takeTriangles gives the level and its parts the triangles that are left, and uses the scene's up.
func (m *marking) takeTriangles() error {
	world := sortedTriangles{plain: m.triangles[:0]} // which is safe, since they are met in order
	parts := make([]sortedTriangles, len(m.content.Parts))
	t := triangleSorter{marking: m, parts: parts, rules: listOf(m.markup.Surfaces, func(r SurfaceRule) Match { return r.Match })}
	for _, o := range m.objects {
		if err := t.sort(o, surfaceScope{dst: &world, part: noPart}); err != nil {
			return err
		}
	}
	m.content.Triangles = world.plain
	m.content.Groups = world.groups
	for i := range parts {
		p := &m.content.Parts[i]
		parts[i].shift(p.Origin.Scale(-1))
		mesh, err := level.NewWith(level.Content{Triangles: parts[i].plain, Groups: parts[i].groups})
		if err != nil {
			return fmt.Errorf("the part %.80q: %w", p.Name, err)
		}
		p.Mesh = mesh
	}
	return nil
}

type triangleSorter struct {
	*marking
	rules ruleList
	parts []sortedTriangles
}

func (t *triangleSorter) sort(o *object, scope surfaceScope) error {
	if part, ok := t.partOf[o]; ok {
		scope.dst = &t.parts[part]
		scope.part = part
	}
	scope.hits = t.rules.hits(scope.hits, o.labels()...)
	if _, has := o.ownProperty("blocks"); has {
		scope.blocks = o
	}

	if o.solid && len(o.pieces) == 0 {
		scope.dst.plain = append(scope.dst.plain, t.within(o.span)...)
		t.drawing.noteSorted(o, piece{span: o.span}, scope.part, plainSurface)
	}
	for _, p := range o.pieces {
		if err := t.sortPiece(o, p, scope); err != nil {
			return err
		}
	}
	for _, child := range o.children {
		if err := t.sort(child, scope); err != nil {
			return err
		}
	}
	return nil
}

func (t *triangleSorter) sortPiece(o *object, p piece, scope surfaceScope) error {
	// A hidden mesh may be a clip, but is not made solid by a material that it shares with visible ones.
	revealed := o.hidden && len(t.rules) > 0 && (len(scope.hits) > 0 || scope.blocks != nil)
	if !o.solid && !revealed {
		return nil
	}
	key := surfaceKey{rule: noRule, blocks: level.Everything}
	for _, rule := range t.use(t.rules.hits(scope.hits, p.material)) {
		key.rule = rule
		if blocks := t.markup.Surfaces[rule].Blocks; blocks != nil {
			key.blocks = *blocks
		}
		if penetration := t.markup.Surfaces[rule].Penetration; penetration != nil {
			key.penetration = *penetration
		}
	}
	if p.inVolume {
		return nil
	}

	if text, has := blocksProperty(o, p.material, scope.blocks); has && len(t.rules) > 0 {
		const problem = `%.80q has the property "blocks" = %.40q, which must list some of bodies, shots and sight, or be "nothing"`
		blocks, ok := parseBlocks(text)
		switch {
		case ok:
			key.blocks = blocks
		case key.rule != noRule:
			return fmt.Errorf(problem, o.shownName(), text)
		default: // it may be meant for another program
			t.warn(problem, o.shownName(), text)
		}
	}
	surface := t.surfaceOf(key)
	scope.dst.add(key, surface, t.within(p.span))
	t.drawing.noteSorted(o, p, scope.part, surface)
	return nil
}

// blocksProperty returns that of an object or its mesh, or else of a material, or else of an object above.
func blocksProperty(o *object, material *label, nearest *object) (string, bool) {
	if nearest != o && material != nil {
		if text, has := material.properties.Text("blocks"); has {
			return text, true
		}
	}
	if nearest == nil {
		return "", false
	}
	return nearest.ownProperty("blocks")
}

// parseBlocks reads a list of words, or a flag for everything or nothing.
func parseBlocks(text string) (blocks level.Blocks, ok bool) {
	p := level.Properties{{Value: text}}
	if on, isFlag := p.Flag(""); isFlag {
		if on {
			blocks = level.Everything
		}
		return blocks, true
	}
	words, _ := p.List("")
	for _, word := range words {
		one, known := level.BlocksNamed(word)
		if !known {
			return 0, false
		}
		blocks |= one
	}
	return blocks, true
}

// plainSurface is that of the triangles that no markup is about.
var plainSurface = level.Surface{Blocks: level.Everything}

func (t *triangleSorter) surfaceOf(key surfaceKey) level.Surface {
	if key == (surfaceKey{rule: noRule, blocks: level.Everything}) {
		return plainSurface
	}
	return level.Surface{Name: t.surfaceName(key), Blocks: key.blocks, Penetration: key.penetration}
}

func (t *triangleSorter) surfaceName(key surfaceKey) string {
	if key.rule == noRule {
		return "blocks=*"
	}
	rule := &t.markup.Surfaces[key.rule]
	return bakedName(cmp.Or(rule.Name, rule.Match[0].String()))
}

func (s *sortedTriangles) add(key surfaceKey, surface level.Surface, triangles []geom.Triangle) {
	if surface == plainSurface {
		s.plain = append(s.plain, triangles...)
		return
	}
	i, found := slices.BinarySearchFunc(s.keys, key, func(a, b surfaceKey) int {
		return cmp.Or(cmp.Compare(a.rule, b.rule), cmp.Compare(a.blocks, b.blocks), cmp.Compare(a.penetration, b.penetration))
	})
	if !found {
		s.keys = slices.Insert(s.keys, i, key)
		s.groups = slices.Insert(s.groups, i, level.Group{Surface: surface})
	}
	s.groups[i].Triangles = append(s.groups[i].Triangles, triangles...)
}

func (s *sortedTriangles) shift(offset geom.Vec3) {
	shift := func(triangles []geom.Triangle) {
		for i, t := range triangles {
			triangles[i] = geom.Triangle{A: t.A.Add(offset), B: t.B.Add(offset), C: t.C.Add(offset)}
		}
	}
	shift(s.plain)
	for _, g := range s.groups {
		shift(g.Triangles)
	}
}
