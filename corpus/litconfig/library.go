package litconfig

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// environment is what a dict of environment variables needs, where they are not known.
const environment = "the environment"

// library returns the value of a dotted name in Python's library or lit's.
func (m *machine) library(name string) value {
	host := m.tree.host
	switch name {
	case "os.sep", "os.path.sep":
		return Text(os.PathSeparator)
	case "os.pathsep", "os.path.pathsep":
		return Text(os.PathListSeparator)
	case "os.environ":
		if host == nil {
			return m.openDict(environment)
		}
		return m.dictOf(host.Environment)
	case "lit_config.params":
		if host == nil {
			return m.openDict("lit's parameters")
		}
		return m.dictOf(host.Params)
	}
	if v, known := host.constant(name); known {
		return v
	}
	if strings.HasPrefix(name, "lit.") {
		return m.helper(name)
	}
	return external(name)
}

func (m *machine) openDict(needs string) *object {
	o := m.newObject(dict)
	m.open(o, needs)
	return o
}

func (m *machine) dictOf(texts map[string]string) *object {
	o := m.newObject(dict)
	for name, text := range texts {
		o.entries = append(o.entries, entry{Text(name), Text(text), Fact{Truth: Yes}})
	}
	slices.SortFunc(o.entries, func(a, b entry) int { return strings.Compare(string(str(a.key)), string(str(b.key))) })
	return o
}

// harmless reports whether a module or a built-in function changes nothing that it is given.
func harmless(name string) bool {
	module, _, dotted := strings.Cut(name, ".")
	const modules = " lit lit_config os sys re platform subprocess shutil shlex pathlib tempfile glob json copy itertools locale site textwrap errno typing multiprocessing "
	const functions = " print repr open type isinstance callable filter map zip enumerate reversed min max sum next iter dir id "
	return dotted && strings.Contains(modules, " "+module+" ") || strings.Contains(functions, " "+name+" ")
}

func (m *machine) callLibrary(f *frame, name string, args arguments) value {
	for _, part := range [...]func(*machine, *frame, string, arguments) (value, bool){
		(*machine).callBuiltin, (*machine).callOnPaths, (*machine).callRegex, (*machine).callLit,
	} {
		if v, known := part(m, f, name, args); known {
			return v
		}
	}
	if v, known := m.tree.host.constant(name + "()"); known {
		return v
	}
	if name == "exec" || name == "execfile" || strings.HasPrefix(name, llvmConfig) && !strings.Contains(name, "get_") {
		args.positional = append(args.positional, m.config)
	} else if harmless(name) {
		return m.risky(unknown{needs: name + "()"})
	}
	return m.callUnknown(name+"()", args)
}

func (m *machine) callBuiltin(f *frame, name string, args arguments) (v value, known bool) {
	first := args.at(0)
	switch name {
	case "str":
		return str(args.or(0, "", Text(""))), true
	case "bool":
		return boolean(truth(first), first), true
	case "int":
		number, err := strconv.Atoi(string(str(first)))
		if err != nil || args.or(1, "base", nil) != nil {
			return m.risky(unknownFrom("int()", first)), true
		}
		return number, true
	case "len":
		if items, certain := values(first); certain {
			return len(items), true
		}
		text, known := plain(first)
		if known {
			return utf8.RuneCountInString(text), true
		}
		return unknownFrom("len()", first), true
	case "list":
		return m.convert(list, args), true
	case "sorted":
		return m.sorted(f, first, args), true
	case "tuple":
		return m.convert(tuple, args), true
	case "set", "frozenset":
		return m.convert(set, args), true
	case "dict", "collections.OrderedDict":
		return m.convert(dict, args), true
	case "copy.copy", "copy.deepcopy":
		if o, isObject := first.(*object); isObject {
			copies := map[*object]*object{}
			twin := m.copyOf(o, copies)
			for original := range copies {
				if original.kind != tuple {
					original.shared = true
				}
			}
			return twin, true
		}
		return first, true
	case "any", "all":
		return m.quantify(name == "any", first), true
	case "getattr", "hasattr", "setattr":
		return m.reflect(name, args), true
	case "isinstance":
		return isInstance(first, args.at(1)), true
	case "os.getenv":
		return m.get(m.library("os.environ").(*object), "get", args), true
	case "shlex.quote", "pipes.quote":
		return quoted(str(first)), true
	case "exit", "sys.exit":
		m.stop()
		return nil, true
	}
	return nil, false
}

func (m *machine) convert(kind objectKind, args arguments) *object {
	o := m.newObject(kind)
	if kind != dict {
		args.named = nil
	}
	m.callOnObject(o, "update", args)
	return o
}

func (m *machine) quantify(some bool, items value) value {
	o := m.newObject(list)
	m.extend(o, items)
	found, about := o.rest.Truth, []value{o}
	for _, e := range o.entries {
		holds := truth(e.value)
		if !some {
			holds = holds.Not()
		}
		found, about = max(found, min(e.Truth, holds)), append(about, e.value)
	}
	if !some {
		found = found.Not()
	}
	return boolean(found, about...)
}

// reflect follows getattr, hasattr and setattr.
func (m *machine) reflect(function string, args arguments) value {
	o, _ := args.at(0).(*object)
	name, known := plain(args.at(1))
	if o == nil || o.kind < record || !known {
		return unknownFrom(function+"()", args.at(1), args.at(0))
	}
	if function == "setattr" {
		m.set(o, name, args.at(2))
		return nil
	}
	v, there := m.field(o, name)
	if function == "hasattr" {
		return boolean(there, v)
	}
	return m.either(boolean(there, v), func() value { return v }, func() value { return args.or(2, "", v) })
}

func isInstance(v, class value) value {
	_, isText := v.(Text)
	o, isObject := v.(*object)
	switch {
	case identical(class, external("str")) && (isText || isObject):
		return isText
	case identical(class, external("list")) && (isText || isObject):
		return isObject && o.kind == list
	case identical(class, external("dict")) && needs(v) == "":
		return isObject && o.kind == dict
	}
	return unknownFrom("isinstance()", v)
}

// quoted is Python's shlex.quote.
func quoted(text Text) Text {
	unsafe := func(c rune) bool { return c >= 0x80 || !isWordByte(byte(c)) && !strings.ContainsRune("@%+=:,./-", c) }
	if text != "" && !strings.ContainsFunc(text.Fill(func(string) string { return "" }), unsafe) {
		return text
	}
	return "'" + text.change(func(part string) string { return strings.ReplaceAll(part, "'", `'"'"'`) }) + "'"
}

func (m *machine) callRegex(_ *frame, name string, args arguments) (v value, known bool) {
	if name == "re.escape" {
		return str(args.at(0)).change(escape), true
	}
	if name != "re.match" && name != "re.search" {
		return nil, false
	}
	pattern, patternKnown := plain(args.at(0))
	text, textKnown := plain(args.at(1))
	if !patternKnown || !textKnown || args.or(2, "flags", nil) != nil {
		return unknownFrom(name+"()", args.at(1), args.at(0)), true
	}
	if name == "re.match" {
		pattern = "^(?:" + pattern + ")"
	}
	m.steps += 100 + len(pattern)*len(text)/64
	regex, err := regexp.Compile(pattern)
	if err != nil || m.exhausted() {
		return unknown{needs: name + "()"}, true
	}
	groups := regex.FindStringSubmatch(text)
	if groups == nil {
		return nil, true
	}
	match := m.newObject(tuple)
	for _, group := range groups {
		m.add(match, Text(group), m.certain())
	}
	return match, true
}

// escape is Python's re.escape.
func escape(text string) string {
	var out strings.Builder
	for _, c := range text {
		if strings.ContainsRune(`()[]{}?*+-|^$\.&~# `, c) {
			out.WriteByte('\\')
		}
		out.WriteRune(c)
	}
	return out.String()
}
