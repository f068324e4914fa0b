package importer

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/sim/level"
)

// Names are the names in a file, and its properties as "name=value".
type Names struct{ names, properties []string }

// maxNames bounds each list of Names, which are only for advice.
const maxNames = 20_000

func (s *scene) names() Names {
	return namesOf(func(yield func(label) bool) {
		more := true
		add := func(l *label) { more = more && (l == nil || yield(*l)) }
		s.walk(func(o *object) bool {
			for _, l := range o.labels() {
				add(l)
			}
			for _, p := range o.pieces {
				add(p.material)
			}
			return more
		})
	})
}

// namesOf leaves out the numbers of copies, which a pattern needs no more than a reader does.
func namesOf(labels iter.Seq[label]) Names {
	names := map[string]bool{}
	properties := map[string]bool{}
	for l := range labels {
		if l.name != "" && len(names) < maxNames {
			names[level.WithoutCopyNumber(bakedName(l.name))] = true
		}
		for _, p := range l.properties {
			if len(properties) < maxNames {
				properties[bakedName(p.Name)+"="+bakedName(p.Value)] = true
			}
		}
	}
	return Names{slices.Sorted(maps.Keys(names)), slices.Sorted(maps.Keys(properties))}
}

// HasProperties reports whether the file has any custom property.
func (n Names) HasProperties() bool { return len(n.properties) > 0 }

// Nearest returns up to count names or properties, starting with the one that is most like a pattern.
func (n Names) Nearest(pattern level.Pattern, count int) []string {
	return NearestNames(strings.ReplaceAll(pattern.String(), "*", ""), slices.Concat(n.names, n.properties), count)
}

// NearestNames returns up to count of some names, starting with the one that is most like name.
func NearestNames(name string, names []string, count int) []string {
	const longest = 48 // characters that are compared
	folded := func(text string) []rune {
		runes := []rune(strings.ToLower(text))
		return runes[:min(len(runes), longest)]
	}
	wanted := folded(name)

	type candidate struct {
		text          string
		inside, whole int // the edits to make wanted of some of it, and of all of it
	}
	var all []candidate
	for _, text := range names {
		runes := folded(text)
		all = append(all, candidate{text, editDistance(wanted, runes, true), editDistance(wanted, runes, false)})
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Or(a.inside-b.inside, a.whole-b.whole) })
	var nearest []string
	for _, c := range all[:min(len(all), count)] {
		nearest = append(nearest, c.text)
	}
	return nearest
}

// editDistance returns the Levenshtein distance from wanted to text or, with anywhere, to
// the stretch of text that is most like it.
func editDistance(wanted, text []rune, anywhere bool) int {
	row := make([]int, len(text)+1)
	if !anywhere {
		for j := range row {
			row[j] = j
		}
	}
	for i, w := range wanted {
		diagonal := row[0]
		row[0] = i + 1
		for j, t := range text {
			replaced := diagonal
			if w != t {
				replaced++
			}
			diagonal = row[j+1]
			row[j+1] = min(replaced, row[j]+1, row[j+1]+1)
		}
	}
	if anywhere {
		return slices.Min(row)
	}
	return row[len(text)]
}
