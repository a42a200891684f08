package litconfig

import (
	"regexp"
	"strconv"
	"strings"

	"litscope/corpus/lit"
	"litscope/internal/source"
)

// A pythonPattern is the name of a substitution in lit's configuration. Go's
// regexes can't look around, so that is done apart, at the pattern's two ends.
type pythonPattern struct {
	core          *regexp.Regexp
	needs         string // text that every match holds; a suite has hundreds of patterns, and a command few of them
	behind, ahead lookaround
}

type lookaround struct {
	regex *regexp.Regexp // nil for none
	want  bool
}

func (l lookaround) holds(text string) bool {
	return l.regex == nil || l.regex.MatchString(text) == l.want
}

// regexFinder does what Python's re.sub(pattern, template, text) would.
func regexFinder(pattern, template string) (find func(string) []lit.Replacement, err error) {
	p, err := compilePython(pattern)
	if err != nil {
		return nil, err
	}
	groupsBefore := 0
	if p.behind.regex != nil {
		groupsBefore = p.behind.regex.NumSubexp()
	}
	template = goTemplate(template, groupsBefore)
	return func(text string) (found []lit.Replacement) {
		if !strings.Contains(text, p.needs) {
			return nil
		}
		for _, match := range p.core.FindAllStringSubmatchIndex(text, -1) {
			// Python looks behind by a fixed width, and none is as wide as this.
			if p.behind.holds(text[max(match[0]-256, 0):match[0]]) && p.ahead.holds(text[match[1]:]) {
				with := p.core.ExpandString(nil, template, text, match)
				found = append(found, lit.Replacement{Span: source.Span{Start: match[0], End: match[1]}, With: string(with)})
			}
		}
		return found
	}, nil
}

func compilePython(pattern string) (p *pythonPattern, err error) {
	p = &pythonPattern{}
	// Go has no possessive repeats, as in %clang++. In a substitution's name they match what the greedy ones do.
	pattern = strings.NewReplacer(`\\`, `\\`, `\+`, `\+`, `\*`, `\*`, `\?`, `\?`, `\Z`, `\z`, `++`, `+`, `*+`, `*`, `?+`, `?`).Replace(pattern)
	if strings.HasPrefix(pattern, "(?<!") || strings.HasPrefix(pattern, "(?<=") {
		end := groupEnd(pattern)
		p.behind.want = pattern[3] == '='
		if p.behind.regex, err = regexp.Compile("(?:" + pattern[4:end] + "$"); err != nil {
			return nil, err
		}
		pattern = pattern[end:]
	}
	if start := max(strings.LastIndex(pattern, "(?!"), strings.LastIndex(pattern, "(?=")); start >= 0 && start+groupEnd(pattern[start:]) == len(pattern) {
		p.ahead.want = pattern[start+2] == '='
		if p.ahead.regex, err = regexp.Compile("^(?:" + pattern[start+3:]); err != nil {
			return nil, err
		}
		pattern = pattern[:start]
	}
	if p.core, err = regexp.Compile(pattern); err != nil {
		return nil, err
	}
	if unanchored, err := regexp.Compile(strings.TrimPrefix(pattern, `\b`)); err == nil {
		p.needs, _ = unanchored.LiteralPrefix()
	}
	return p, nil
}

// groupEnd returns the offset after the group that starts a pattern.
func groupEnd(pattern string) int {
	depth, inClass := 0, false
	for at := 0; at < len(pattern); at++ {
		switch c := pattern[at]; {
		case c == '\\':
			at++
		case inClass || c == '[':
			inClass = c != ']'
		case c == '(':
			depth++
		case c == ')':
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return len(pattern)
}

// goTemplate rewrites Python's \1, \g<name> and \\ for Regexp.Expand.
func goTemplate(template string, groupsBefore int) string {
	var out strings.Builder
	for {
		plain, rest, escaped := strings.Cut(template, `\`)
		if out.WriteString(strings.ReplaceAll(plain, "$", "$$")); !escaped {
			return out.String()
		}
		group := rest[:min(len(rest)-len(strings.TrimLeft(rest, "0123456789")), 2)]
		template = rest[len(group):]
		if named, isNamed := strings.CutPrefix(rest, "g<"); isNamed {
			group, template, _ = strings.Cut(named, ">")
		}
		if number, err := strconv.Atoi(group); err == nil && number > 0 {
			group = strconv.Itoa(number - groupsBefore)
		}
		if group != "" {
			out.WriteString("${" + group + "}")
		} else if i := strings.Index(`\nt`, rest[:min(len(rest), 1)]); rest != "" && i >= 0 {
			out.WriteByte("\\\n\t"[i])
			template = rest[1:]
		} else {
			out.WriteByte('\\')
		}
	}
}
