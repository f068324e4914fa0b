package character

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/hindsight/hindsight/sim/level/importer"
)

// wordsOf splits a name at its punctuation, capitals and digits: "LeftUpLeg.001" is left, up, leg and 001.
func wordsOf(name string) []string {
	const longest = 200 // characters that are looked at

	var words []string
	for _, field := range strings.FieldsFunc(name[:min(len(name), longest)], isPunctuation) {
		runes := []rune(field)
		start := 0
		for i := 1; i <= len(runes); i++ {
			if i == len(runes) || startsWord(runes, i) {
				words = append(words, strings.ToLower(string(runes[start:i])))
				start = i
			}
		}
	}
	return words
}

func isPunctuation(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func startsWord(runes []rune, i int) bool {
	if unicode.IsDigit(runes[i]) != unicode.IsDigit(runes[i-1]) {
		return true
	}
	beforeLower := i+1 < len(runes) && unicode.IsLower(runes[i+1])
	return unicode.IsUpper(runes[i]) && (unicode.IsLower(runes[i-1]) || beforeLower)
}

func isNumber(word string) bool { return word[0] >= '0' && word[0] <= '9' }

// wordSet is words with a space between them.
type wordSet string

func (s wordSet) has(word string) bool {
	for member := range strings.FieldsSeq(string(s)) {
		if member == word {
			return true
		}
	}
	return false
}

func (s wordSet) hasAny(words []string) bool { return slices.ContainsFunc(words, s.has) }

// withoutNamespace drops a prefix such as "mixamorig:" or "Armature|".
func withoutNamespace(name string) string { return name[strings.LastIndexAny(name, ":|")+1:] }

// nearestNames returns the end of a message about a name that is not among some.
func nearestNames(name string, names []string) string {
	const listed = 4
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("; the nearest are %.80q", importer.NearestNames(name, names, listed))
}
