package audit

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"litscope/filecheck/syntax"
)

// A flaw is how a lookalike's word differs from a directive's.
type flaw uint8

const (
	innocent  flaw = iota // it is no directive, or was disabled on purpose
	wellSpelt             // only its ending is wrong
	badCase               // or a wrong separator
	badSuffix
	badPrefix
	unnamed // it has a prefix of its own, which no call names
)

const literal = "{LITERAL}"

// maxCompared bounds the pairs of an unknown word and a prefix among which slips are sought in one test.
const maxCompared = 2_000_000

// A speller compares words with the directives of some prefixes.
type speller struct {
	prefixes []string // sorted
	folded   map[string][]string
	judged   map[string]lookalike
	compared int // see maxCompared
}

// mayConcern is the cheap test that turns away nearly all prose.
func (s *speller) mayConcern(text []byte, l *lookalike) bool {
	if l.end != noColon {
		return true
	}
	word := l.head.In(text)
	if second := word[1]; second < 'a' || slices.Contains(word, '-') {
		return true
	}
	_, named := slices.BinarySearchFunc(s.prefixes, word, func(prefix string, word []byte) int { return strings.Compare(prefix, string(word)) })
	return named
}

// judge fills in what a lookalike's word means.
func (s *speller) judge(text []byte, l *lookalike) {
	word := strings.TrimRight(string(l.head.In(text)), ":; \t")
	known, found := s.judged[word]
	if !found {
		known = s.spell(word)
		if s.judged == nil {
			s.judged = map[string]lookalike{}
		}
		s.judged[word] = known
	}
	l.word, l.flaw, l.prefix, l.suffix, l.sure = word, known.flaw, known.prefix, known.suffix, known.sure
	if l.flaw == wellSpelt && l.end == colon {
		l.flaw = innocent // it lies in a part that its prefix is not for
	}
}

func (s *speller) spell(word string) lookalike {
	stem, suffix := cutSuffix(word)
	if s.names(word) {
		return lookalike{flaw: wellSpelt, prefix: word, sure: true}
	} else if s.names(stem) {
		return lookalike{flaw: wellSpelt, prefix: stem, suffix: suffix, sure: true}
	}
	meant := s.sameButForCase(word)
	rivals := s.prefixes
	s.compared += len(rivals)
	if s.compared > maxCompared {
		rivals = nil
	}
	if len(meant) == 0 && disabled(word, stem, rivals) {
		return lookalike{}
	}
	for end := len(word) - 1; end > 0 && len(meant) == 0; end-- {
		if (word[end] == '-' || word[end] == '{') && s.names(word[:end]) {
			if suffix, sure, found := nearSuffix(word[end:]); found {
				meant = append(meant, lookalike{flaw: badSuffix, prefix: word[:end], suffix: suffix, sure: sure})
			}
		}
	}
	if len(meant) == 0 {
		for _, prefix := range rivals {
			if near, sure := nearPrefix(stem, prefix); near {
				meant = append(meant, lookalike{flaw: badPrefix, prefix: prefix, suffix: suffix, sure: sure})
			}
		}
	}
	if len(meant) == 0 {
		return lookalike{flaw: unnamed, prefix: stem, suffix: suffix}
	}
	meant[0].sure = meant[0].sure && len(meant) == 1
	return meant[0]
}

// sameButForCase returns the directives that differ from a word only in case and separators.
func (s *speller) sameButForCase(word string) (meant []lookalike) {
	if s.folded == nil {
		s.folded = map[string][]string{}
		for _, prefix := range s.prefixes {
			s.folded[fold(prefix)] = append(s.folded[fold(prefix)], prefix)
		}
	}
	folded := fold(word)
	for end := len(folded); end > 0; end-- {
		for _, prefix := range s.folded[folded[:end]] {
			suffix := folded[end:]
			if !isSuffix(suffix) {
				suffix = "-" + suffix // CHECKLABEL
			}
			if isSuffix(suffix) {
				meant = append(meant, lookalike{flaw: badCase, prefix: prefix, suffix: suffix, sure: true})
			}
		}
	}
	return meant
}

func (s *speller) names(prefix string) bool {
	_, found := slices.BinarySearch(s.prefixes, prefix)
	return found
}

// fold evens out case and separators.
func fold(word string) string {
	pieces := strings.FieldsFunc(strings.ToUpper(word), func(r rune) bool { return r == '-' || r == '_' || r == ' ' || r == '\t' })
	return strings.Join(pieces, "-")
}

// cutSuffix takes off the end of a word what FileCheck accepts after a prefix.
func cutSuffix(word string) (stem, suffix string) {
	stem = strings.TrimSuffix(word, literal)
	if counted := strings.TrimRight(stem, "0123456789"); counted != stem && strings.HasSuffix(counted, "-COUNT-") {
		stem = strings.TrimSuffix(counted, "-COUNT-")
	} else if dash := strings.LastIndexByte(stem, '-'); dash >= 0 && kindNamed(stem[dash+1:]) != syntax.Plain {
		stem = stem[:dash]
	}
	return stem, word[len(stem):]
}

func isSuffix(text string) bool {
	stem, _ := cutSuffix(text)
	return stem == ""
}

// kindNamed returns the kind that a word such as NEXT names on its own, or Plain.
func kindNamed(word string) syntax.Kind {
	for kind := syntax.Next; kind < syntax.Count; kind++ {
		if kind.Suffix() == word {
			return kind
		}
	}
	return syntax.Plain
}

// ownWords are a slip away from a suffix, but far more often end a prefix.
const ownWords = " NAME SAFE SAVE SOME SANE SME SEXT ZEXT TEXT EXT NEST SDAG DIAG DBG TAG NOP HOT GOT DOT ROT LEVEL TABLE ENTRY "

// nearSuffix returns the suffix that is meant by what follows a prefix, if that is an attempt at one.
func nearSuffix(rest string) (suffix string, sure, found bool) {
	modifier := ""
	if plain := strings.NewReplacer("-"+literal, "", literal, "", "-LITERAL", "").Replace(rest); plain != rest {
		if rest, modifier = plain, literal; isSuffix(rest) {
			return rest + modifier, true, true
		}
	}
	if !strings.HasPrefix(rest, "-") {
		return "", false, false
	}
	pieces := strings.Split(fold(rest), "-")
	if count := strings.TrimPrefix(pieces[0], "COUNT"); len(pieces) == 1 && count != pieces[0] && isSuffix("-COUNT-"+count) {
		return "-COUNT-" + count + modifier, true, true
	} else if len(pieces) == 1 && count == "" {
		return modifier, false, true
	} else if len(pieces) == 2 && isSuffix("-COUNT-"+pieces[1]) && slipBetween(pieces[0], "COUNT") != noSlip {
		return "-COUNT-" + pieces[1] + modifier, true, true
	}
	if len(pieces) > 1 { // two in one, such as -SAME-DAG
		_, second := cutSuffix("-" + strings.Join(pieces[1:], "-"))
		twice := second == "-"+pieces[0]
		return "-" + pieces[0] + modifier, twice, kindNamed(pieces[0]) != syntax.Plain && second != ""
	}
	for kind := syntax.Next; kind < syntax.Count && !strings.Contains(ownWords, " "+pieces[0]+" "); kind++ {
		name := kind.Suffix()
		slip := slipBetween(pieces[0], name)
		if short := len(name) <= len("DAG"); slip != noSlip && (!short || slip == swapped || slip == doubled) {
			return "-" + name + modifier, digitsOf(pieces[0]) == "", true // CHECK-NEXT2 may be a prefix
		} else if slip != noSlip || len(name) > len("NEXT") && levenshtein.ComputeDistance(pieces[0], name) == 2 {
			return "-" + name + modifier, false, true
		}
	}
	return "", false, false
}

// nearPrefix reports whether a stem is a slip for a prefix, rather than a sibling as GFX9 is of GFX8.
func nearPrefix(stem, prefix string) (near, sure bool) {
	if len(prefix) < len("CHECK")-1 || len(stem) > len(prefix)+1 || len(prefix) > len(stem)+1 {
		return false, false
	}
	slip := slipBetween(strings.ToUpper(stem), strings.ToUpper(prefix))
	if slip == noSlip || digitsOf(stem) != digitsOf(prefix) {
		return false, false
	}
	// Only the word CHECK is known to have no sibling that is one letter away.
	if at := strings.Index(prefix, "CHECK"); at >= 0 && !strings.Contains(strings.ToUpper(stem), "CHECK") {
		return true, stem[0] == prefix[0] && !strings.ContainsAny(stem[at:min(at+len("CHECK"), len(stem))-1], "-_") || slip == swapped
	}
	separatorOnly := strings.ReplaceAll(fold(stem), "-", "") == strings.ReplaceAll(fold(prefix), "-", "")
	near = slip == swapped || slip == doubled && digitsOf(prefix) == "" || separatorOnly // SSSE3 is no slip for SSE3
	return near, near && len(prefix) >= len("CHECK")
}

func digitsOf(word string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, word)
}

// A slip is one wrong movement of the fingers.
type slip uint8

const (
	noSlip slip = iota
	swapped
	doubled
	other // one byte more, less or different
)

func slipBetween(typed, meant string) slip {
	at := 0
	for at < len(typed) && at < len(meant) && typed[at] == meant[at] {
		at++
	}
	a, b := typed[at:], meant[at:]
	switch {
	case a == b:
		return noSlip
	case len(a) == len(b) && len(a) > 1 && a[0] == b[1] && a[1] == b[0] && a[2:] == b[2:]:
		return swapped
	case len(a) > len(b) && a[1:] == b && at > 0 && a[0] == typed[at-1]:
		return doubled
	case len(a) > len(b) && a[1:] == b, len(a) < len(b) && a == b[1:], len(a) == len(b) && a[1:] == b[1:]:
		return other
	}
	return noSlip
}
