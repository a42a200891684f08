package query

import (
	"regexp"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/query/syntax"
)

// multiline is the field for text that may cross lines.
const multiline = "multiline"

// Fields lists the name of every field.
func Fields() []string {
	return slices.Concat([]string{"refs", "defs", "full", multiline, "path", "type"}, symbol.KindNames(), syntax.Relations(),
		[]string{"in", "role", "generated", "status", "text"})
}

// fieldValues lists what a field with few values can take, or nothing for any other field.
func fieldValues(field string) []string {
	var values []string
	switch field {
	case "in":
		values = append(PlaceNames(), "assertion", "not")
	case "role":
		values = roleNames()
	case "generated":
		values = []string{"yes", "no"}
	case "status":
		values = []string{"pass", "fail", "outdated", "none"}
	case "type":
		for _, language := range corpus.Languages() {
			values = append(values, string(language))
		}
	}
	return values
}

// A filter judges a file as a whole. Given no document it may not know yet.
type filter func(c *candidate, d *document) (holds, known bool)

func checkText(term *syntax.Term) error {
	if strings.TrimSpace(term.Text) == "" && (term.Text == "" || term.Field == multiline) || strings.Contains(term.Text, "\n") && term.Field != multiline {
		return term.Errorf("the text to find must be one line, and not empty")
	}
	if asOpTerm(term) != nil {
		return checkOpName(term)
	}
	return nil
}

// crossesLines reports whether a term of refs: or full: is to be matched against more than a line.
func (q *Query) crossesLines(term *syntax.Term) bool {
	if term.Form == syntax.Regex {
		return q.Multiline && spansWords(term.Text) || spellsLineBreak(term.Text)
	}
	return q.Multiline && term.Form == syntax.Phrase && len(strings.Fields(term.Text)) > 1
}

func (q *Query) compileTerm(term *syntax.Term, r *restriction) (l *leaf, err error) {
	if err := checkText(term); err != nil {
		return nil, err
	}
	value := strings.ToLower(term.Text)
	if language := corpus.LanguageOf("." + value); term.Field == "type" && language != corpus.Text {
		value = string(language) // an extension, as in type:ll
	}
	if values := fieldValues(term.Field); values != nil && !slices.Contains(values, value) {
		return nil, badValue(term)
	}
	l = &leaf{}
	switch term.Field {
	case "refs", "full":
		fold := q.IgnoreCase || term.Field == "full"
		if q.crossesLines(term) {
			l.finder, err = newMultilineFinder(term, fold)
		} else {
			l.finder, err = newTextFinder(term, fold)
		}
	case multiline:
		l.finder, err = newMultilineFinder(term, true)
	case "defs":
		l.finder, err = newDefinitionFinder(term, q.IgnoreCase)
	case "path":
		l.filter, err = pathFilter(term)
	case "type":
		l.filter = func(c *candidate, d *document) (bool, bool) {
			if corpus.NamesLanguage(c.Path) {
				return string(corpus.LanguageOf(c.Path)) == value, true
			}
			return d != nil && string(d.language()) == value, d != nil
		}
	case "generated":
		q.usesGenerated = true
		l.filter = func(c *candidate, d *document) (bool, bool) {
			if d == nil || d.trusted {
				return c.indexed && c.from.generated.Has(c.ID) == (value == "yes"), c.indexed
			}
			return d.asTest().Generated == (value == "yes"), true
		}
	case "status":
		if q.usesStatuses = true; q.Statuses == nil {
			return nil, term.Errorf("status: is not available here; use 'litscope search'")
		}
		l.filter = func(c *candidate, _ *document) (bool, bool) {
			status, kept := c.from.statuses[c.Path]
			return status == value || !kept && value == "none", true
		}
	case "in", "role":
		return nil, badValue(term)
	case "text":
		return nil, term.Errorf("text: ranks the results of a search, so it can stand once, outside any OR, NOT or brackets")
	case "hist", "date", "project":
		return nil, term.Errorf("OpenGrok's field %s: is not supported", term.Field)
	default:
		kind, unknown := symbol.ParseKind(term.Field)
		if unknown != nil {
			return nil, unknownField(term)
		}
		if kind == symbol.Op && len(r.relations) > 0 {
			l.finder, err = newOpFinder(term, r, q.IgnoreCase)
			break
		}
		l.aboutRun = kind >= symbol.Tool
		l.finder, err = newSymbolFinder(kind, term, q.IgnoreCase)
	}
	return l, err
}

// pathFilter matches anywhere in the path from the corpus's root, in any case: a
// regex as it stands, and other text where it does not cut a run of letters and digits.
func pathFilter(term *syntax.Term) (filter, error) {
	pattern, root := "", "/"
	switch term.Form {
	case syntax.Regex:
		pattern, root = term.Text, ""
	case syntax.Fuzzy:
		return nil, term.Errorf("path: does not take ~; use a wildcard")
	default:
		if pattern = regexp.QuoteMeta(term.Text); term.Form == syntax.Wildcard {
			pattern = wildcardRegex(term.Text, ".")
		}
		const edge = `[^\pL\pN]`
		isPlain := regexp.MustCompile(`^[\pL\pN]`).MatchString
		if isPlain(term.Text) {
			pattern = edge + pattern
		}
		if isPlain(string([]rune(term.Text)[len([]rune(term.Text))-1:])) {
			pattern += `(?:` + edge + `|$)`
		}
	}
	re, err := compileRegex(term, pattern, true)
	if err != nil {
		return nil, err
	}
	needs := neededBy(pattern, true)
	return func(c *candidate, _ *document) (bool, bool) {
		path := slices.Concat([]byte(root), []byte(c.Path))
		return needs.mayBeIn(path) && re.Match(path), true
	}, nil
}
