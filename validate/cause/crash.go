package cause

import (
	"path"
	"strings"
)

var (
	assertion   = lazy(`^(?:\S+: )?\S+:\d+: (.*): Assertion .* failed|^Assertion failed: .*, function (\w+)`)
	unreachable = lazy(`(?:UNREACHABLE executed|panicked) at (\S+?:\d+)`)
	sanitizer   = lazy(`^SUMMARY: (\w+Sanitizer): ([\w-]+)(?:.* in (.*))?`)
	fatal       = lazy(`(?:LLVM ERROR|error in backend): (.*)|^\s*what\(\):\s+(.*)`)
	// A frame is "#4 0x55a1 NAME (FILE+0x3a)" with a symbolizer, and "4  FILE 0x55a1 NAME + 12" without.
	frame = lazy(`^\s*#?\d+\s+(?:\S+\s+)?0x[0-9a-f]+ (?:in )?([^(\s].*|\(anonymous.*)`)
	// plumbing is the frames through which every crash goes, and helpers that only fail for their callers.
	plumbing = lazy(`^(?:_|std::|llvm::(?:sys::|report_?[fF]atal|llvm_unreachable|CrashRecovery|detail::|(?:dyn_)?cast|isa|SmallVector|ArrayRef|DenseMap)|(?:raise|abort|gsignal|pthread_kill|SignalHandler|CrashRecoverySignalHandler|PrintStackTrace\w*)$)`)
)

// reportsCrash is for a driver, such as clang, that outlives the crash of its child.
func reportsCrash(output string) bool {
	return strings.Contains(output, "Stack dump:") || strings.Contains(output, "Sanitizer: ") && strings.Contains(output, "SUMMARY: ") ||
		strings.Contains(output, "' panicked at ")
}

// ofCrash names a crash after the reason that the program gave, or else after where it happened.
func ofCrash(program string, lines []string) Cause {
	at := func(i int, subject string) Cause {
		return Cause{Group: Group{Crash, subject}, Error: strings.TrimSpace(readable(lines[i])), At: i}
	}
	helper := -1 // an assertion in plumbing, whose caller the stack may name
	for i := range lines {
		line := readable(lines[i])
		if groups := assertion().FindStringSubmatch(line); groups != nil {
			name := functionIn(groups[1] + groups[2])
			if !plumbing().MatchString(name) {
				return at(i, "in "+name)
			}
			helper = i
		}
		if groups := unreachable().FindStringSubmatch(line); groups != nil {
			return at(i, "in "+path.Base(groups[1]))
		}
		if groups := fatal().FindStringSubmatch(line); groups != nil {
			return at(i, "on "+generalize(groups[1]+groups[2]))
		}
		if groups := sanitizer().FindStringSubmatch(line); groups != nil {
			return at(i, strings.TrimSuffix("on "+groups[2]+" in "+functionIn(groups[3]), " in "))
		}
	}
	for i := range lines {
		groups := frame().FindStringSubmatch(readable(lines[i]))
		if groups == nil {
			continue
		}
		if name := functionIn(groups[1]); name != "" && !plumbing().MatchString(name) {
			if helper >= 0 {
				i = helper
			}
			return at(i, "in "+name)
		}
	}
	if helper >= 0 {
		return at(helper, "in "+program)
	}
	return Cause{Group: Group{Crash, "in " + program}, At: -1}
}

// functionIn returns the name in a C++ signature, less its type, template arguments and parameters.
func functionIn(signature string) string {
	var name strings.Builder
	depth := 0
	for _, r := range strings.NewReplacer("(anonymous namespace)::", "", "{anonymous}::", "", "decltype(auto)", "").Replace(signature) {
		switch {
		case r == '<':
			depth++
		case r == '>' && depth > 0:
			depth--
		case depth > 0:
		case r == '(' && strings.TrimSpace(name.String()) != "":
			words := strings.Fields(name.String())
			return strings.TrimLeft(words[len(words)-1], "*&")
		default:
			name.WriteRune(r)
		}
	}
	first, _, _ := strings.Cut(name.String(), " ") // a C function, and then its place
	return first
}
