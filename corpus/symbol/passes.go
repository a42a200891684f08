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

// mayTakeNext reports whether the word after a flag may be its value. A path is
// more likely the program's input, unless that is given in another way.
func (f *flag) mayTakeNext(hasInput bool) bool {
	next := f.next.Text
	if next == "" || next[0] == '-' || next == "%s" {
		return false
	}
	return hasInput || f.name.Text == "o" || next[0] != '%'
}

// passes yields the passes that a tool's flags name.
func passes(tool string, flags []flag, yield func(lit.Word)) {
	mlir := isMLIROpt(tool)
	if !mlir && tool != "opt" && tool != "llc" {
		return
	}
	// Beside a pipeline, the other flags can only be options.
	flagsArePasses := tool != "llc" && !slices.ContainsFunc(flags, func(f flag) bool {
		return takesPipeline(f.name.Text) || !mlir && len(f.name.Text) == 2 && f.name.Text[0] == 'O'
	})
	for _, f := range flags {
		switch {
		case takesPipeline(f.name.Text):
			pipeline(f.value, yield)
			pipeline(f.next, yield)
		case !flagsArePasses || len(f.name.Text) == 1 || isDriverFlag(f.name.Text):
		case mlir && takesPassOptions(f), !mlir && f.value.Text == "" && !isSwitch(f.name.Text):
			yield(f.name)
		}
	}
}

// takesPassOptions reports whether a flag's value, if it has one, is what an MLIR pass takes: "key=value"
// or the names of options. A number, a truth value, a path or the "gpu" of --platform=gpu is a driver's.
func takesPassOptions(f flag) bool {
	value := f.value.Text
	switch {
	case value == "" || strings.ContainsAny(value, "= {"):
		return true
	case value == "true" || value == "false" || value[0] < 'A' || strings.ContainsAny(value, "/.,"):
		return false
	}
	return strings.Contains(f.name.Text, "-") || strings.Contains(value, "-")
}

// isSwitch reports whether a flag of opt turns something on or off. None of LLVM's own passes is named so.
func isSwitch(name string) bool {
	return strings.HasPrefix(name, "enable-") || strings.HasPrefix(name, "disable-")
}

// isMLIROpt knows mlir-opt, and the drivers of other projects by the custom of naming them after it.
func isMLIROpt(tool string) bool { return strings.HasSuffix(tool, "-opt") }

func takesPipeline(flag string) bool {
	return flag == "pass-pipeline" || flag == "passes" || flag == "p" || stopsInMIR(flag) || strings.HasPrefix(flag, "start-")
}

func stopsInMIR(flag string) bool {
	return flag == "run-pass" || flag == "stop-before" || flag == "stop-after"
}

// isDriverFlag knows the options of mlir-opt and opt themselves. Passes are an open set; these
// are not. Drivers that follow mlir-opt have many of its options without the "mlir-".
func isDriverFlag(name string) bool {
	switch strings.TrimPrefix(name, "mlir-") {
	case "help", "help-hidden", "version", "debug", "debug-only", "stats", "time-passes", "color",
		"split-input-file", "output-split-marker", "allow-unregistered-dialect", "no-implicit-module", "irdl-file",
		"verify-each", "verify-roundtrip", "verify-region-info", "verify-dom-info", "disable-verify",
		"show-dialects", "list-passes", "dump-pass-pipeline", "run-reproducer", "generate-reproducer", "profile-actions-to",
		"emit-bytecode", "emit-bytecode-version", "elide-resource-data-from-bytecode", "load-dialect-plugin", "load-pass-plugin",
		"log-actions-to", "log-mlir-actions-filter", "debug-counter", "diagnostic-verbosity-level", "disable-diagnostic-notes",
		"disable-threading", "elide-elementsattrs-if-larger", "elide-resource-strings-if-larger", "enable-debugger-hook",
		"output-format", "pass-pipeline-crash-reproducer", "pass-pipeline-local-reproducer", "pass-statistics", "pass-statistics-display",
		"pretty-debuginfo", "print-assume-verified", "print-debug-counter", "print-debuginfo", "print-elementsattrs-with-hex-if-larger",
		"print-ir-after", "print-ir-after-all", "print-ir-after-change", "print-ir-after-failure", "print-ir-before", "print-ir-before-all",
		"print-ir-module-scope", "print-ir-tree-dir", "print-local-scope", "print-op-generic", "print-op-on-diagnostic", "print-skip-regions",
		"print-stacktrace-on-diagnostic", "print-unique-ssa-ids", "print-value-users", "timing", "timing-display", "use-nameloc-as-prefix",
		"very-unsafe-disable-verifier-on-parsing",
		"mtriple", "march", "mcpu", "mattr", "data-layout", "analyze", "module-summary", "module-hash", "opaque-pointers",
		"print-after-all", "print-before-all", "print-changed", "debug-pass-manager", "thinlto-bc", "thinlto-split-lto-unit",
		"pass-remarks-with-hotness", "try-experimental-debuginfo-iterators",
		"verify-diagnostics", "parsing-diagnostics":
		return true
	}
	return false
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
