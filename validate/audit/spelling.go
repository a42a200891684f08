package audit

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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

// A meaning is the directive that a word stands for.
type meaning struct {
	flaw   flaw
	prefix string // the one in force that was meant, or for unnamed the one written
	suffix string // as it should be, such as "-NEXT"
	sure   bool   // nothing else can have been meant
}

const literal = "{LITERAL}"

// maxCompared bounds the pairs of an unknown word and a prefix among which slips are sought in one test.
const maxCompared = 2_000_000

// A speller compares words with the directives of some prefixes.
type speller struct {
	prefixes []string // sorted
	folded   map[string][]string
	judged   map[string]meaning
	compared int // see maxCompared
}

// mayConcern is the cheap test that turns away nearly all prose.
func (s *speller) mayConcern(text []byte, l *lookalike) bool {
	if l.end != noColon {
		return true
	}
	word := l.head.In(text)
	if second := word[1]; second < 'a' || slices.Contains(word, '-') || bytes.HasPrefix(word, []byte("check")) {
		return true
	}
	_, named := slices.BinarySearchFunc(s.prefixes, word, func(prefix string, word []byte) int { return strings.Compare(prefix, string(word)) })
	return named
}

// judge fills in what a lookalike's word means.
func (s *speller) judge(text []byte, l *lookalike) {
	if l.end == noColon && s.judgeWide(text, l) {
		return
	}
	l.word = string(text[l.head.Start:l.wordEnd])
	l.meaning = s.meaningOf(l.word)
	if l.end == noColon && l.flaw != wellSpelt && l.head.End == l.wordEnd {
		// The word's last character may stand in the colon's place.
		if shorter := l.word[:len(l.word)-1]; s.meaningOf(shorter).flaw == wellSpelt {
			l.word, l.meaning, l.strayMark = shorter, s.meaningOf(shorter), true
		}
	}
	if l.flaw == wellSpelt && l.end == colon {
		l.flaw = innocent // it lies in a part that its prefix is not for, or is read unseen
	}
}

// judgeWide takes more than a lookalike's first word for its head, if that makes a directive.
func (s *speller) judgeWide(text []byte, l *lookalike) bool {
	// It is worth trying only if a prefix starts with the same letter, or the letter is of another alphabet.
	first := text[l.head.Start]
	if first <= unicode.MaxASCII && !s.hasPrefixAt(first) && !s.hasPrefixAt(first^0x20) {
		return false
	}
	wide, found := widened(text, l)
	if !found {
		return false
	}
	wide.word = string(text[wide.head.Start:wide.wordEnd])
	wide.meaning = s.meaningOf(wide.word)
	foreign := len(wide.word) > utf8.RuneCountInString(wide.word)
	if wide.flaw == badCase || wide.flaw == badSuffix && wide.sure || wide.flaw == badPrefix && foreign {
		*l = wide
		return true
	}
	return false
}

func (s *speller) meaningOf(word string) meaning {
	known, found := s.judged[word]
	if !found {
		known = s.spell(word)
		if s.judged == nil {
			s.judged = map[string]meaning{}
		}
		s.judged[word] = known
	}
	return known
}

func (s *speller) spell(word string) meaning {
	stem, suffix := cutSuffix(word)
	if s.names(word) {
		return meaning{flaw: wellSpelt, prefix: word, sure: true}
	}
	if s.names(stem) {
		return meaning{flaw: wellSpelt, prefix: stem, suffix: suffix, sure: true}
	}
	rivals := s.prefixes
	s.compared += len(rivals)
	if s.compared > maxCompared {
		rivals = nil
	}
	meant := s.sameButForCase(word)
	exact := len(meant) > 0
	if len(meant) == 0 {
		meant = s.withNearSuffix(word)
	}
	if len(meant) == 0 {
		meant = withNearPrefix(stem, suffix, rivals)
	}
	isProse := len(meant) == 0 && suffix == "" && !inCapitals(word) && !strings.Contains(word, "CHECK") // most words, which need no more work
	if !exact && !isProse && disabled(word, stem, rivals) {
		return meaning{}
	}
	if len(meant) == 0 {
		return meaning{flaw: unnamed, prefix: stem, suffix: suffix}
	}
	meant[0].sure = meant[0].sure && len(meant) == 1
	return meant[0]
}

// withNearSuffix returns the directive whose prefix opens a word, and whose suffix the rest is an attempt at.
func (s *speller) withNearSuffix(word string) []meaning {
	for end := len(word) - 1; end > 0; end-- {
		if isLetter(word[end]) || isDigit(word[end]) {
			continue
		}
		for _, prefix := range s.folded[fold(word[:end])] {
			if suffix, sure, found := nearSuffix(word[end:]); found {
				return []meaning{{flaw: badSuffix, prefix: prefix, suffix: suffix, sure: sure}}
			}
		}
	}
	return nil
}

// withNearPrefix returns the directives whose prefix a stem is a slip for. The
// prefix CHECK may also be left out, as in "NEXT:", or come last.
func withNearPrefix(stem, suffix string, prefixes []string) (meant []meaning) {
	ascii := strings.Map(func(r rune) rune { return min(r, unicode.MaxASCII) }, stem)
	for _, prefix := range prefixes {
		if near, sure := nearPrefix(ascii, prefix); near {
			meant = append(meant, meaning{flaw: badPrefix, prefix: prefix, suffix: suffix, sure: sure})
		}
	}
	bare := "-" + strings.TrimSuffix(strings.TrimPrefix(stem+suffix, "-"), "-CHECK")
	if len(meant) == 0 && isSuffix(bare) && slices.Contains(prefixes, "CHECK") {
		meant = append(meant, meaning{flaw: badPrefix, prefix: "CHECK", suffix: bare})
	}
	return meant
}

// sameButForCase returns the directives that differ from a word only in case and separators.
func (s *speller) sameButForCase(word string) (meant []meaning) {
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
			if !isSuffix(suffix) && len(suffix) > len("-x") && suffix[1] != '-' && isSuffix("-"+suffix[2:]) {
				suffix = "-" + suffix[2:] // CHECK0NEXT
			}
			if isSuffix(suffix) {
				meant = append(meant, meaning{flaw: badCase, prefix: prefix, suffix: suffix, sure: true})
			}
		}
	}
	return meant
}

// hasPrefixAt reports whether some prefix starts with a byte.
func (s *speller) hasPrefixAt(first byte) bool {
	at, _ := slices.BinarySearch(s.prefixes, string(rune(first)))
	return at < len(s.prefixes) && s.prefixes[at][0] == first
}

func (s *speller) names(prefix string) bool {
	_, found := slices.BinarySearch(s.prefixes, prefix)
	return found
}

// fold evens out case and separators.
func fold(word string) string {
	stem, modified := strings.CutSuffix(strings.ToUpper(word), literal)
	folded := strings.Join(piecesOf(stem), "-")
	if modified && strings.HasSuffix(stem, folded[max(len(folded)-1, 0):]) {
		return folded + literal
	}
	if modified {
		return folded + "-LITERAL"
	}
	return folded
}

// piecesOf returns the runs of letters and digits in a word.
func piecesOf(word string) []string {
	return strings.FieldsFunc(word, func(r rune) bool { return r > unicode.MaxASCII || !isLetter(byte(r)) && !isDigit(byte(r)) })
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
	modifier, pieces := "", piecesOf(strings.ToUpper(rest))
	if at := slices.IndexFunc(pieces, meansLiteral); at >= 0 {
		modifier, pieces = literal, slices.Delete(pieces, at, at+1)
		if len(pieces) == 0 {
			return modifier, true, true
		}
		if plain := "-" + strings.Join(pieces, "-"); isSuffix(plain) {
			return plain + modifier, true, true
		}
	}
	if len(pieces) == 0 {
		return "", false, false
	}
	if count := strings.TrimPrefix(pieces[0], "COUNT"); len(pieces) == 1 && count != pieces[0] && isSuffix("-COUNT-"+count) {
		return "-COUNT-" + count + modifier, true, true
	} else if len(pieces) == 1 && count == "" {
		return modifier, false, true
	} else if len(pieces) == 2 && isSuffix("-COUNT-"+pieces[1]) && slipBetween(pieces[0], "COUNT") != noSlip {
		return "-COUNT-" + pieces[1] + modifier, true, true
	}
	if len(pieces) == 2 && isSuffix("-"+pieces[1]+"-"+pieces[0]) {
		return "-" + pieces[1] + "-" + pieces[0] + modifier, true, true // -2-COUNT
	}
	if len(pieces) > 1 { // two in one, such as -SAME-DAG
		_, second := cutSuffix("-" + strings.Join(pieces[1:], "-"))
		twice := second == "-"+pieces[0]
		return "-" + pieces[0] + modifier, twice, kindNamed(pieces[0]) != syntax.Plain && second != ""
	}
	for kind := syntax.Next; kind < syntax.Count && !strings.Contains(ownWords, " "+pieces[0]+" "); kind++ {
		name := kind.Suffix()
		if kind != syntax.Not && strings.HasPrefix(pieces[0], "NO") {
			continue // CHECK-NOEXT is the opposite of CHECK-EXT
		}
		slip := slipBetween(pieces[0], name)
		if short := len(name) <= len("DAG"); slip != noSlip && (!short || slip == swapped || slip == doubled) {
			return "-" + name + modifier, digitsOf(pieces[0]) == "", true // CHECK-NEXT2 may be a prefix
		} else if slip != noSlip || len(name) > len("NEXT") && levenshtein.ComputeDistance(pieces[0], name) == 2 {
			return "-" + name + modifier, false, true
		}
	}
	return "", false, false
}

func meansLiteral(piece string) bool {
	return len(piece) >= len("LITER") && levenshtein.ComputeDistance(piece, "LITERAL") <= 2
}

// nearPrefix reports whether a stem is a slip for a prefix, rather than a sibling as GFX9 is of GFX8.
func nearPrefix(stem, prefix string) (near, sure bool) {
	if len(prefix) < len("CHECK")-1 || len(stem) > len(prefix)+1 || len(prefix) > len(stem)+1 {
		return false, false
	}
	if stem[1:] == prefix && strings.HasPrefix(prefix, "CHECK") && (stem[0] >= 'a' || isDigit(stem[0])) {
		return true, false // a stray key, as in iCHECK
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
	return near || differsInLongWord(stem, prefix), near && len(prefix) >= len("CHECK")
}

// differsInLongWord reports whether a stem lacks a letter inside a long word of a prefix.
// Siblings differ at a word's ends, as NOFAST and FAST2 do, or in a short one.
func differsInLongWord(stem, prefix string) bool {
	const shortest = 6
	typed, meant := piecesOf(stem), piecesOf(prefix)
	for i := 0; i < len(meant) && len(typed) == len(meant); i++ {
		if a, b := typed[i], meant[i]; a != b {
			return len(b) >= shortest && digitsOf(b) == "" && a[:2] == b[:2] && a[len(a)-1] == b[len(b)-1] && len(a) < len(b)
		}
	}
	return false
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
