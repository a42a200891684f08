package symbol

import (
	"slices"
	"strings"

	"litscope/corpus/lit"
)

// A flag is an argument that starts with a dash.
type flag struct {
	name, value lit.Word // either side of its '='
	next        lit.Word // the argument after it
}

func readFlags(flags []flag, args []lit.Word) []flag {
	for i, arg := range args {
		name, _, _ := strings.Cut(arg.Text, "=")
		dashes := len(name) - len(strings.TrimLeft(name, "-"))
		if dashes == 0 || dashes == len(name) || '0' <= name[dashes] && name[dashes] <= '9' {
			continue
		}
		f := flag{name: arg.Slice(dashes, len(name))}
		if len(name) < len(arg.Text) {
			f.value = arg.Slice(len(name)+1, len(arg.Text))
		} else if i+1 < len(args) {
			f.next = args[i+1]
		}
		flags = append(flags, f)
	}
	return flags
}

// passes yields the passes that a tool's flags name.
func passes(tool string, flags []flag, yield func(lit.Word)) {
	mlir := isMLIROpt(tool)
	if !mlir && tool != "opt" && tool != "llc" {
		return
	}
	// Beside a pipeline, opt's other flags can only be options of its passes.
	flagsArePasses := mlir || tool == "opt" && !slices.ContainsFunc(flags, func(f flag) bool {
		return takesPipeline(f.name.Text) || len(f.name.Text) == 2 && f.name.Text[0] == 'O'
	})
	for _, f := range flags {
		switch {
		case takesPipeline(f.name.Text):
			pipeline(f.value, yield)
			pipeline(f.next, yield)
		case flagsArePasses && (mlir || f.value.Text == "") && !isDriverFlag(f.name.Text):
			yield(f.name)
		}
	}
}

// isMLIROpt knows mlir-opt, and the drivers of other projects by the custom of naming them after it.
func isMLIROpt(tool string) bool { return strings.HasSuffix(tool, "-opt") }

func takesPipeline(flag string) bool {
	return flag == "pass-pipeline" || flag == "passes" || flag == "p" || stopsInMIR(flag) || strings.HasPrefix(flag, "start-")
}

func stopsInMIR(flag string) bool {
	return flag == "run-pass" || flag == "stop-before" || flag == "stop-after"
}

// isDriverFlag knows the options of mlir-opt and opt themselves. Passes are an open set; these are not.
func isDriverFlag(name string) bool {
	switch name {
	case "o", "S", "f", "help", "version", "debug", "debug-only", "stats", "time-passes", "color",
		"split-input-file", "output-split-marker", "allow-unregistered-dialect", "no-implicit-module",
		"verify-diagnostics", "verify-each", "verify-roundtrip", "verify-region-info", "verify-dom-info", "irdl-file",
		"show-dialects", "list-passes", "dump-pass-pipeline", "run-reproducer", "profile-actions-to",
		"elide-resource-data-from-bytecode", "mtriple", "march", "mcpu", "mattr", "data-layout", "analyze",
		"module-summary", "module-hash", "opaque-pointers", "print-after-all", "print-before-all", "print-changed":
		return true
	}
	return slices.ContainsFunc([]string{"mlir-", "emit-bytecode", "log-", "load-", "disable-", "enable-", "pass-remarks", "debug-pass", "thinlto-", "try-experimental-"},
		func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// pipeline yields the passes of "builtin.module(cse,inline{a=1})" or "function(sroa,print<loops>)".
// A name before a parenthesis only says what they run on.
func pipeline(word lit.Word, yield func(lit.Word)) {
	text := word.Text
	for at := 0; at < len(text); {
		length := strings.IndexAny(text[at:], ",(){}<> \t")
		if length < 0 {
			length = len(text) - at
		}
		end := optionsEnd(text, at+length)
		if length > 0 && text[at:end] != "none" && (text[at] < '0' || text[at] > '9') && !strings.HasPrefix(strings.TrimLeft(text[end:], " \t"), "(") {
			yield(word.Slice(at, at+length))
			if options := text[at+length : end]; strings.HasPrefix(options, "<") && !strings.ContainsAny(options, "=;") {
				yield(word.Slice(at, end)) // print<loops> says more than print
			}
		}
		at = max(end, at+1)
	}
}

// optionsEnd passes the {...} or <...> at an offset, if any.
func optionsEnd(text string, at int) int {
	for depth := 0; at < len(text); at++ {
		switch c := text[at]; {
		case c == '{' || c == '<':
			depth++
		case depth == 0:
			return at
		case c == '}' || c == '>':
			depth--
		}
	}
	return at
}
