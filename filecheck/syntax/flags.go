package syntax

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

// ParseOptions reads the text of FILECHECK_OPTS and then the arguments that follow
// the command's name. It returns all that it understood, even with an error, which
// is an *OptionsError. It does not mind a missing check file.
func ParseOptions(environment string, args []string) (Options, error) {
	p := flagParser{words: args}
	if early := SplitWords(environment); len(early) > 0 {
		p.words, p.early = append(early, args...), len(early)
	}
	p.parse()
	p.err.Status = 1
	if len(p.err.lines) == 0 {
		p.err.Status = 2
		p.options.validate(&p.err)
	}
	if len(p.err.lines) > 0 {
		return p.options, new(p.err)
	}
	return p.options, nil
}

// SplitWords splits FILECHECK_OPTS or a response file at blanks, minding quotes and backslashes.
func SplitWords(text string) []string {
	var words []string
	var word []byte
	var quote byte
	for i := 0; i <= len(text); i++ {
		switch {
		case i == len(text) || quote == 0 && strings.IndexByte(" \t\r\n", text[i]) >= 0:
			if len(word) > 0 {
				words, word = append(words, string(word)), word[:0]
			}
		case text[i] == '\\' && i+1 < len(text):
			i++
			word = append(word, text[i])
		case quote != 0 && text[i] == quote:
			quote = 0
		case quote == 0 && (text[i] == '"' || text[i] == '\''):
			quote = text[i]
		default:
			word = append(word, text[i])
		}
	}
	return words
}

// A flag stores its value, or says what is wrong with it.
type flag struct {
	name  string
	takes arity
	store func(o *Options, value Argument) (fault string)
}

type arity uint8

const (
	noValue       arity = iota
	optionalValue       // only after "="
	oneValue            // after "=" or as the next argument
)

var flags = [...]flag{
	{"h", noValue, askHelp},
	{"check-prefix", oneValue, func(o *Options, v Argument) string { return collect(&o.Prefixes, v) }},
	{"check-prefixes", oneValue, func(o *Options, v Argument) string { return collectList(&o.Prefixes, v) }},
	{"comment-prefixes", oneValue, func(o *Options, v Argument) string { return collectList(&o.CommentPrefixes, v) }},
	{"implicit-check-not", oneValue, func(o *Options, v Argument) string { return collect(&o.ImplicitNots, v) }},
	{"input-file", oneValue, func(o *Options, v Argument) string { o.InputFile = &v; return "" }},
	{"allow-deprecated-dag-overlap", optionalValue, func(o *Options, v Argument) string { return setBool(&o.AllowDAGOverlap, v) }},
	{"allow-empty", optionalValue, func(o *Options, v Argument) string { return setBool(&o.AllowEmpty, v) }},
	{"allow-unused-prefixes", optionalValue, func(o *Options, v Argument) string { return setBool(&o.AllowUnusedPrefixes, v) }},
	{"enable-var-scope", optionalValue, func(o *Options, v Argument) string { return setBool(&o.EnableVarScope, v) }},
	{"ignore-case", optionalValue, func(o *Options, v Argument) string { return setBool(&o.IgnoreCase, v) }},
	{"match-full-lines", optionalValue, func(o *Options, v Argument) string { return setBool(&o.MatchFullLines, v) }},
	{"strict-whitespace", optionalValue, func(o *Options, v Argument) string { return setBool(&o.StrictWhitespace, v) }},
	{"color", optionalValue, func(o *Options, v Argument) string { o.Color = new(bool); return setBool(o.Color, v) }},
	{"dump-input", oneValue, func(o *Options, v Argument) string {
		return raise(&o.Dump, v, "never", "fail", "always", "help")
	}},
	{"dump-input-filter", oneValue, func(o *Options, v Argument) string {
		return raise(&o.DumpFilter, v, "error", "annotation", "annotation-full", "all")
	}},
	{"dump-input-context", oneValue, setDumpContext},
	{"help", noValue, askHelp},
	{"help-hidden", noValue, askHelp},
	{"help-list", noValue, askHelp},
	{"help-list-hidden", noValue, askHelp},
	{"version", noValue, func(o *Options, _ Argument) string { o.Version = true; return "" }},
	{"v", optionalValue, func(o *Options, v Argument) string { return setBool(&o.Verbose, v) }},
	{"vv", optionalValue, func(o *Options, v Argument) string { return setBool(&o.VeryVerbose, v) }},
}

func askHelp(o *Options, _ Argument) string {
	o.Help = true
	return ""
}

func collect(list *[]Argument, value Argument) string {
	*list = append(*list, value)
	return ""
}

func collectList(list *[]Argument, values Argument) string {
	offset := values.Offset
	for value := range strings.SplitSeq(values.Value, ",") {
		*list = append(*list, Argument{value, values.Index, offset})
		offset += len(value) + 1
	}
	return ""
}

func setBool(target *bool, value Argument) string {
	switch value.Value {
	case "", "1", "true", "True", "TRUE":
		*target = true
	case "0", "false", "False", "FALSE":
		*target = false
	default:
		return "'" + value.Value + "' is invalid value for boolean argument! Try 0 or 1"
	}
	return ""
}

// raise lifts target to the rank of value among names, counted from 1.
func raise[T ~uint8](target *T, value Argument, names ...string) string {
	rank := slices.Index(names, value.Value) + 1
	if rank == 0 {
		return "Cannot find option named '" + value.Value + "'!"
	}
	*target = max(*target, T(rank))
	return ""
}

func setDumpContext(o *Options, value Argument) string {
	lines, err := strconv.ParseUint(value.Value, 0, 32)
	if err != nil || strings.Contains(value.Value, "_") {
		return "'" + value.Value + "' value invalid for uint argument!"
	}
	if o.DumpContext == nil {
		o.DumpContext = new(int)
	}
	*o.DumpContext = max(*o.DumpContext, int(min(lines, math.MaxInt32)))
	return ""
}

type flagParser struct {
	words   []string
	early   int // how many of the words come from the environment
	at      int
	options Options
	err     OptionsError
}

// from returns the current word from offset on.
func (p *flagParser) from(offset int) Argument {
	return Argument{p.words[p.at][offset:], max(p.at-p.early, -1), offset}
}

func (p *flagParser) parse() {
	files, flagsEnded := 0, false
	var extra Argument
	for ; p.at < len(p.words); p.at++ {
		switch word := p.words[p.at]; {
		case flagsEnded || len(word) < 2 || word[0] != '-':
			if files++; files == 1 {
				p.options.CheckFile = p.from(0)
			} else {
				extra = p.from(0)
			}
		case word == "--":
			flagsEnded = true
		default:
			p.flag(word)
		}
	}
	if files > 1 {
		p.err.add(extra.Index, programName+": Too many positional arguments specified!\n"+
			"Can specify at most 1 positional arguments: See: "+programName+" --help")
	}
}

func (p *flagParser) flag(word string) {
	body := strings.TrimPrefix(word[1:], "-")
	name, _, hasValue := strings.Cut(body, "=")
	known := slices.IndexFunc(flags[:], func(f flag) bool { return f.name == name })
	switch {
	case known >= 0:
		offset := len(word) - len(body) + len(name)
		p.apply(&flags[known], p.from(min(offset+1, len(word))), hasValue)
	case body == "D":
		p.reject("D", "requires a value!")
	case strings.HasPrefix(body, "D"):
		collect(&p.options.Defines, p.from(len(word)-len(body)+1))
	case body != "" && strings.Trim(body, "v") == "": // -vvv is -v three times
		p.options.Verbose = true
	default:
		p.unknown(word, name, body[len(name):])
	}
}

func (p *flagParser) apply(f *flag, value Argument, hasValue bool) {
	switch {
	case f.takes == noValue && hasValue:
		p.reject(f.name, "does not allow a value! '"+value.Value+"' specified.")
		return
	case f.takes == oneValue && !hasValue:
		if p.at+1 == len(p.words) {
			p.reject(f.name, "requires a value!")
			return
		}
		p.at++
		value = p.from(0)
	}
	if fault := f.store(&p.options, value); fault != "" {
		p.reject(f.name, fault)
	}
}

func (p *flagParser) reject(name, fault string) {
	p.err.add(p.from(0).Index, programName+": for the "+dashed(name)+" option: "+fault)
}

func (p *flagParser) unknown(word, name, assignment string) {
	nearest, least := "", math.MaxInt
	for _, f := range flags {
		typed, kept := name, assignment
		if f.takes == noValue {
			typed, kept = name+assignment, ""
		}
		if distance := levenshtein.ComputeDistance(typed, f.name); distance < least {
			nearest, least = dashed(f.name+kept), distance
		}
	}
	p.err.add(p.from(0).Index, programName+": Unknown command line argument '"+word+"'.  Try: '"+programName+" --help'\n"+
		programName+": Did you mean '"+nearest+"'?")
}

func dashed(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}
