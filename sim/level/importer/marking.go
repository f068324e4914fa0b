package importer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/sim/level"
)

// marking is a scene on its way to being a level's content.
type marking struct {
	*scene
	markup  *Markup
	content level.Content
	result  Result

	matched  map[*level.Pattern]bool
	partOf   map[*object]int // for the top object of each part, its index
	warnings int             // including those that are not listed
}

func newMarking(s *scene) *marking {
	m := &marking{scene: s, markup: &s.options.Markup, matched: map[*level.Pattern]bool{}, partOf: map[*object]int{}}
	m.result.MarkersOf = make([][]int, len(m.markup.Markers))
	m.result.PartsOf = make([][]int, len(m.markup.Parts))
	m.result.VolumesOf = make([][]int, len(m.markup.Volumes))
	s.walk(func(o *object) bool {
		for _, child := range o.children {
			child.parent = o
		}
		return true
	})
	return m
}

// hit is a pattern that matches, and the index of its rule.
type hit struct {
	rule    int
	pattern *level.Pattern
}

// ruleList is the Match of each rule of one kind.
type ruleList []Match

func listOf[Rule any](rules []Rule, match func(Rule) Match) (list ruleList) {
	for _, rule := range rules {
		list = append(list, match(rule))
	}
	return list
}

// hits returns those that are inherited, which it does not change, and those on some labels.
func (rules ruleList) hits(inherited []hit, labels ...*label) []hit {
	hits := slices.Clip(inherited)
	for rule, match := range rules {
		for i := range match {
			h := hit{rule, &match[i]}
			matches := func(l *label) bool { return l != nil && h.pattern.Matches(l.name, l.properties) }
			if slices.ContainsFunc(labels, matches) && !slices.Contains(hits, h) {
				hits = append(hits, h)
			}
		}
	}
	return hits
}

// hitsOnWhole is hits on an object, and on its material if it has only one.
func (rules ruleList) hitsOnWhole(inherited []hit, o *object) []hit {
	if o.ignored || len(rules) == 0 {
		return nil
	}
	return rules.hits(inherited, append(o.labels(), o.onlyMaterial())...)
}

// onlyMaterial returns the material of all of o's own triangles, or nil.
func (o *object) onlyMaterial() *label {
	if len(o.pieces) != 1 {
		return nil
	}
	return o.pieces[0].material
}

// use notes that some patterns have matched, and returns their rules in order, each once.
func (m *marking) use(hits []hit) (rules []int) {
	for _, h := range hits {
		m.matched[h.pattern] = true
		rules = append(rules, h.rule)
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

// allProperties returns those of an object, its mesh, a material, the objects above it and a rule.
// Of two with one name, the earlier counts. There is one more than a level allows, if there are too many.
func (o *object) allProperties(material *label, fromRule level.Properties) (all level.Properties) {
	add := func(properties level.Properties) {
		for _, p := range properties {
			if len(all) > level.MaxProperties {
				return
			}
			if _, has := all.Text(p.Name); !has {
				all = append(all, p)
			}
		}
	}
	for _, l := range append(o.labels(), material) {
		if l != nil {
			add(l.properties)
		}
	}
	for above := o.parent; above != nil; above = above.parent {
		add(above.properties)
	}
	add(fromRule)
	return all
}

// withinLimits returns those of an object's properties that a level can hold, and warns of the rest.
func (m *marking) withinLimits(o *object, properties level.Properties) level.Properties {
	kept := slices.DeleteFunc(slices.Clone(properties), func(p level.Property) bool {
		return len(p.Name) > level.MaxNameBytes || len(p.Value) > level.MaxValueBytes
	})
	kept = kept[:min(len(kept), level.MaxProperties)]
	if len(kept) < len(properties) {
		m.warn("some properties of %.80q are left out: an object keeps %d, each with a name of up to %d bytes and a value of up to %d",
			o.shownName(), level.MaxProperties, level.MaxNameBytes, level.MaxValueBytes)
	}
	return kept
}

// bakedName returns a name that a level can hold.
func bakedName(name string) string {
	name = strings.ToValidUTF8(name, "\uFFFD")
	return strings.ToValidUTF8(name[:min(len(name), level.MaxNameBytes)], "")
}

// maxWarnings is how many warnings about markup are listed.
const maxWarnings = 16

func (m *marking) warn(format string, args ...any) {
	m.warnings++
	if m.warnings <= maxWarnings {
		m.result.Warnings = append(m.result.Warnings, fmt.Sprintf(format, args...))
	}
}

// report completes the result.
func (m *marking) report() {
	for _, pattern := range m.markup.Patterns() {
		if !m.matched[pattern] {
			m.result.Unmatched = append(m.result.Unmatched, pattern)
		}
	}
	if len(m.result.Unmatched) > 0 {
		m.result.Names = m.names()
	}
	m.warnOfUnusedProperties()
	if m.warnings > maxWarnings {
		m.result.Warnings = append(m.result.Warnings, fmt.Sprintf("%d more warnings about markup", m.warnings-maxWarnings))
	}
}

// warnOfUnusedProperties warns of those that are surely meant as markup, in a game that has no
// table to let them act. They never act by themselves, since a level may have them for another program.
func (m *marking) warnOfUnusedProperties() {
	first := func(has func(level.Properties) bool) (name string, found bool) {
		m.walk(func(o *object) bool {
			if !found && !o.ignored && slices.ContainsFunc(o.labels(), func(l *label) bool { return has(l.properties) }) {
				name = o.shownName()
				found = true
			}
			return !found
		})
		if i := slices.IndexFunc(m.materials, func(l label) bool { return has(l.properties) }); !found && i >= 0 {
			return m.materials[i].name, true
		}
		return name, found
	}
	const advice = `%.80q has the property %q, which has no effect until the game file has a [[%s]], such as one with match = "%[2]s=*"`

	listsBlocks := func(p level.Properties) bool {
		text, _ := p.Text("blocks")
		_, isFlag := p.Flag("blocks")
		_, ok := parseBlocks(text)
		return ok && text != "" && !isFlag
	}
	if name, found := first(listsBlocks); found && len(m.markup.Surfaces) == 0 {
		m.warn(advice, name, "blocks", "surface")
	}
	for _, effect := range [...]string{"launch", "climb", "swim"} {
		hasEffect := func(p level.Properties) bool {
			_, has := p.Text(effect)
			on, isFlag := p.Flag(effect)
			return has && (on || !isFlag)
		}
		if name, found := first(hasEffect); found && len(m.markup.Volumes) == 0 {
			m.warn(advice, name, effect, "volume")
		}
	}
}
