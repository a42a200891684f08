package cause

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// lazy compiles a regex at its first use, which keeps start-up quick.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	colour = lazy(`\x1b\[[0-9;]*m`)
	// errorLabel starts the message of a compiler's error, of a Python exception, and of what MLIR's verifier did not expect.
	errorLabel = lazy(`(?:^|[:\]] )(?i:(?:fatal |LLVM )?error(?:\[\w+\])?|unexpected (?:error|warning|remark|note)):\s*|^[\w.]+(?:Error|Exception): `)
	place      = lazy(`^(?:within split at )?(.*?):(\d+)(?: offset :(\d+))?(?::\d+)?: `)
	notMet     = lazy(`expected (?:error|warning|remark|note) .* was not produced|diagnostics (?:seen but not expected|expected but not seen)|no expected directives found|expected diagnostic`)
	surplus    = lazy(`: unexpected (?:warning|remark|note): `)
	designator = lazy(`expected-error(?:-re)?\s*(?:@([+-]\d+|below|above))?`)
	sentence   = lazy(`^[A-Z][a-z]+ \w+ \w`)
	dottedName = lazy(`(?:^|[\s"({])([a-z_][a-z0-9_]*(?:\.\w+)+)`)
)

// A wording is how some tool says that a cause is at work. The first group of its regex that matches is the subject.
type wording struct {
	kind    Kind
	pattern func() *regexp.Regexp
}

// named are the wordings of a name that a tool does not know. No other error tells as much.
var named = []wording{
	{UnknownFlag, lazy("(?i)(?:unknown|unrecognized|unrecognised|unsupported|invalid|unexpected|no such) (?:command.line )?(?:argument|option|flag)s?:? (?:-- )?['\"`‘]?(-[\\w-]+)" +
		`|flag provided but not defined: (-[\w-]+)|no such option ([\w-]+)|(?:invalid|illegal) option -- '?(\w)`)},
	{UnknownPass, lazy(`'([^']+)' does not refer to a registered pass|unknown (?:\w+ )?pass (?:name )?'([^'<]+)|"([^"]+)" pass is not registered|run-pass (\S+) is not registered|(?i:unrecognized pass(?:es)?): \[?'?([\w.-]+)`)},
	{UnknownDialect, lazy("Dialect `(\\w+)' not found|[#!]\"(\\w+)\"<.* created with unregistered dialect")},
	{UnknownOp, lazy(`custom op '([^']+)' is unknown|unregistered operation '([^']+)'|[Oo]peration '?([\w.]+)'? is not registered|invalid instruction mnemonic '([^']+)'`)},
	{UnknownType, lazy("unknown (?:\\w+ )?type(?: name|:| ) ?['`]?([\\w.]+)")},
	{UnknownTarget, lazy(`(?:No available targets are compatible with triple|unable to get target for|unknown target triple|invalid target) ["']([^"'-]+)`)},
	{MissingFile, lazy(`'([^']+)' file not found|No such file or directory: '([^']+)'|([^\s:'"]+)['"]?: (?:[\w ]+: )?[Nn]o such file or directory`)},
}

// aboutOps are the wordings of an error in one op.
var aboutOps = []wording{
	{Unconverted, lazy(`failed to legalize operation '([^']+)'`)},
	{InvalidOp, lazy(`^custom op '([^']+)'|^'([^']+)' op `)},
}

func match(wordings []wording, text string) (Group, bool) {
	for _, w := range wordings {
		groups := w.pattern().FindStringSubmatch(text)
		if groups == nil {
			continue
		}
		subject := strings.Join(groups[1:], "")
		switch {
		case w.kind == UnknownFlag && strings.HasPrefix(subject, "-"):
			subject = "-" + strings.TrimLeft(subject, "-") // LLVM's tools take one dash or two
		case w.kind == MissingFile:
			subject = path.Base(subject)
		}
		return Group{w.kind, subject}, true
	}
	return Group{}, false
}

// longestRead is how much of a line is read. Some errors quote a whole module.
const longestRead = 1000

func readable(line string) string {
	line = line[:min(len(line), longestRead)]
	if strings.Contains(line, "\x1b") {
		return colour().ReplaceAllString(line, "")
	}
	return line
}

func isError(line string) bool {
	return (strings.Contains(line, "rror") || strings.Contains(line, "RROR") || strings.Contains(line, "unexpected ") || strings.Contains(line, "Exception")) &&
		errorLabel().MatchString(line)
}

// messageOf returns what follows the last of the labels at which a line starts, as in "llc: error: llc: a.ll:1:2: error: expected type".
func messageOf(line string) string {
	for {
		label := errorLabel().FindStringIndex(line)
		if label == nil || label[0] > 0 && strings.ContainsAny(line[:label[0]], `"`) {
			return line
		}
		line = line[label[1]:]
	}
}

// placeOf returns the place with which a diagnostic starts. It counts from the top of a file that MLIR has split.
func placeOf(diagnostic string) (file string, line int) {
	groups := place().FindStringSubmatch(diagnostic)
	if groups == nil {
		return "", 0
	}
	line, _ = strconv.Atoi(groups[2])
	if offset, _ := strconv.Atoi(groups[3]); offset > 0 {
		line += offset - 1
	}
	return groups[1], line
}

// ofOutput picks the line that tells most: an unknown name, or else the first error that is not just worded anew.
func ofOutput(raw []string) (found Cause, tells bool) {
	lines := make([]string, len(raw))
	for i := range raw {
		lines[i] = readable(raw[i])
	}
	at := func(i int, group Group) (Cause, bool) {
		return Cause{Group: group, Error: strings.TrimSpace(lines[i]), At: i}, true
	}
	var errors, unmet []int // indexes of lines
	for i, line := range lines {
		switch {
		case !isError(line) || quotedSource(lines, i):
		case notMet().MatchString(line) || surplus().MatchString(line):
			unmet = append(unmet, i)
		default:
			errors = append(errors, i)
		}
	}
	candidates := errors
	for i := 0; len(errors)+len(unmet) == 0 && i < min(len(lines), 20); i++ {
		candidates = append(candidates, i) // a library that reads flags has no label for its errors
	}
	for _, i := range candidates {
		if group, known := match(named, lines[i]); known {
			return at(i, group)
		}
	}
	expected := expectedPlaces(lines, unmet)
	for _, i := range errors {
		message := messageOf(lines[i])
		file, line := placeOf(lines[i])
		if !expected[position{file, line}] || strings.HasPrefix(message, "expected '") {
			return at(i, groupOf(message, sourceUnder(lines, i)))
		}
	}
	if all := slices.Concat(errors, unmet); len(all) > 0 {
		return at(slices.Min(all), Group{Kind: DiagnosticsDiffer})
	}
	if i := slices.IndexFunc(lines, startsWithAProgram); i >= 0 {
		_, message, _ := strings.Cut(lines[i], ": ")
		return at(i, Group{Error, generalize(message)})
	}
	if len(lines) > 0 && sentence().MatchString(lines[0]) {
		return at(0, Group{Error, generalize(lines[0])})
	}
	return Cause{}, false
}

type position struct {
	file string
	line int
}

// expectedPlaces returns where MLIR's verifier looked in vain for errors. Its complaint is at the comment, which may point elsewhere.
func expectedPlaces(lines []string, complaints []int) map[position]bool {
	const reach = 3 // @below and @above pass over other such comments
	places := map[position]bool{}
	for _, i := range complaints {
		file, line := placeOf(lines[i])
		pointer := designator().FindStringSubmatch(sourceUnder(lines, i))
		if pointer == nil {
			continue
		}
		from, _ := strconv.Atoi(pointer[1])
		to := from
		switch pointer[1] {
		case "below":
			from, to = 1, reach
		case "above":
			from, to = -reach, -1
		}
		for offset := from; offset <= to; offset++ {
			places[position{file, line + offset}] = true
		}
	}
	return places
}

var programLabel = lazy(`^[\w./+-]+: \S`)

// startsWithAProgram reports whether a line has the usual form of a complaint, "PROGRAM: message".
func startsWithAProgram(line string) bool {
	return programLabel().MatchString(line) && !strings.Contains(line, "warning: ") && !strings.HasPrefix(strings.ToLower(line), "usage")
}

// quotedSource reports whether a line is one of the input, which a diagnostic shows above its caret.
func quotedSource(lines []string, i int) bool {
	return i+1 < len(lines) && strings.HasPrefix(strings.TrimLeft(readable(lines[i+1]), " \t|~"), "^") && strings.Trim(readable(lines[i+1]), " \t|~^") == ""
}

func sourceUnder(lines []string, i int) string {
	if i+1 < len(lines) && quotedSource(lines, i+1) {
		return lines[i+1]
	}
	return ""
}

// groupOf names the cause of one error. source is the line of input that it shows, if any.
func groupOf(message, source string) Group {
	if group, known := match(slices.Concat(named, aboutOps), message); known {
		return group
	}
	// MLIR's parser says what it expected, and leaves it to the line to say in which op.
	op := dottedName().FindStringSubmatch(source)
	switch {
	case op != nil && strings.Contains(message, "unregistered dialect"):
		dialect, _, _ := strings.Cut(op[1], ".")
		return Group{UnknownDialect, dialect}
	case op != nil && strings.HasPrefix(message, "expected ") && looksLikeMLIR(source, op[1]) && !strings.HasSuffix(op[1], ".func"): // in a signature, a type is at fault
		return Group{InvalidOp, op[1]}
	}
	return Group{Error, generalize(message)}
}

// looksLikeMLIR reports whether a name stands where an op's does: first on its line, or after the results.
func looksLikeMLIR(source, name string) bool {
	before, _, _ := strings.Cut(source, name)
	before = strings.Trim(before, " \t\"")
	return before == "" && !strings.HasSuffix(strings.TrimSpace(source), ";") || strings.HasPrefix(before, "%") && strings.HasSuffix(before, "=")
}

var (
	quoted   = lazy("(^|[^\\w])('[^']*'|\"[^\"]*\"|`[^`']*[`'])")
	filePath = lazy(`(?:^|\s)(?:[A-Za-z]:)?[\w.+-]*[/\\][\w.+/\\-]*\.\w+(?::\d+)*:?|<stdin>(?::\d+)*:?|^-:`)
	value    = lazy(`[%@][\w.$-]+`)
	number   = lazy(`-?\b(?:0x[0-9a-fA-F]+|\d[\d.]*(?:e[+-]\d+)?)\b`)
)

// generalize leaves of a message what its instances share.
func generalize(message string) string {
	const longest = 72
	message = filePath().ReplaceAllString(readable(message), "")
	message = quoted().ReplaceAllStringFunc(message, func(text string) string {
		open := strings.IndexAny(text, "'\"`")
		if inside := text[open+1 : len(text)-1]; len(inside) <= 2 && !strings.ContainsFunc(inside, isWordRune) {
			return text // such as the '->' that a parser expected
		}
		return text[:open] + "'…'"
	})
	message = value().ReplaceAllStringFunc(message, func(name string) string {
		if strings.HasPrefix(name[1:], "llvm.") {
			return name // an intrinsic is the same in every test
		}
		return name[:1] + "…"
	})
	message = number().ReplaceAllString(message, "N")
	message, _, _ = strings.Cut(message, " -> %")
	message = strings.Trim(strings.Join(strings.Fields(message), " "), " :.!")
	if runes := []rune(message); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return message
}

func isWordRune(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z'
}
