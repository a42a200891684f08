package query

import (
	"regexp"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/query/syntax"
)

// Fields lists the name of every field.
func Fields() []string {
	return slices.Concat([]string{"refs", "defs", "full", "path", "type"}, symbol.KindNames(), []string{"in", "generated", "status", "text"})
}

// FieldValues lists what a field with few values can take, or nothing for any other field.
func FieldValues(field string) []string {
	var values []string
	switch field {
	case "in":
		for place := range corpus.PlaceCount {
			values = append(values, place.String())
		}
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

func (q *Query) compileTerm(term *syntax.Term) (l *leaf, err error) {
	if term.Text == "" || strings.Contains(term.Text, "\n") {
		return nil, term.Errorf("the text to find must be one line, and not empty")
	}
	value := strings.ToLower(term.Text)
	if language := corpus.LanguageOf("." + value); term.Field == "type" && language != corpus.Text {
		value = string(language) // an extension, as in type:ll
	}
	if values := FieldValues(term.Field); values != nil && !slices.Contains(values, value) {
		return nil, term.Errorf("%s: takes one of %s", term.Field, strings.Join(values, ", "))
	}
	l = &leaf{}
	switch term.Field {
	case "refs", "full":
		l.finder, err = newTextFinder(term, q.IgnoreCase || term.Field == "full")
	case "defs":
		l.finder, err = newDefinitionFinder(term, q.IgnoreCase)
	case "path":
		l.filter, err = pathFilter(term)
	case "type":
		l.filter = func(c *candidate, _ *document) (bool, bool) { return string(corpus.LanguageOf(c.Path)) == value, true }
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
	case "in":
		return nil, term.Errorf("in: takes its value in lower case")
	case "text":
		return nil, term.Errorf("text: ranks the results of 'litscope search', so it can stand once, outside any OR, NOT or brackets")
	case "hist", "date", "project":
		return nil, term.Errorf("OpenGrok's field %s: is not supported", term.Field)
	default:
		kind, unknown := symbol.ParseKind(term.Field)
		if unknown != nil {
			return nil, &syntax.Error{Offset: max(0, term.Offset-len(term.Field)-1),
				Message: "there is no field " + term.Field + ":; put the text in quotes, or use one of " + strings.Join(Fields(), ", ")}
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
