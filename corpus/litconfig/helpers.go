package litconfig

import (
	_ "embed"
	"strings"
	"sync"

	"litscope/corpus/python"
)

//go:embed helpers.py
var helpersSource string

var parsedHelpers struct {
	sync.Once
	body []*python.Node
}

const llvmConfig = "lit.llvm.llvm_config"

// helperScope returns the names that helpers.py defines.
func (m *machine) helperScope() *object {
	if m.helpers == nil {
		parsedHelpers.Do(func() { parsedHelpers.body = python.Parse(helpersSource) })
		m.helpers = &frame{scope: m.newObject(record)}
		m.set(m.helpers.scope, "config", m.forHelpers())
		m.block(m.helpers, parsedHelpers.body)
	}
	return m.helpers.scope
}

// helper returns the value of a dotted name in lit's own packages.
func (m *machine) helper(name string) value {
	at := strings.LastIndexByte(name, '.')
	owner, last := name[:at], name[at+1:]
	if owner == "lit" || last == "llvm_config" || owner == "lit.llvm" && last != "initialize" {
		return external(name)
	}
	if owner == llvmConfig && !m.initialized { // then the site configuration has done it
		m.callHelper("initialize", external("lit_config"), m.config)
		m.relyOnSite()
	}
	e := m.helperScope().attribute(last)
	if _, isFunction := e.value.(*function); isFunction || e.Truth != No && owner == llvmConfig {
		return e.value
	}
	return external(name)
}

func (m *machine) callHelper(name string, args ...value) value {
	return m.call(m.helpers, m.helperScope().attribute(name).value, arguments{positional: args})
}

// callLit follows lit_config's methods, and the functions that helpers.py imports from "litscope".
func (m *machine) callLit(f *frame, name string, args arguments) (v value, known bool) {
	host, first := m.tree.host, str(args.at(0))
	switch name {
	case "lit_config.fatal":
		m.stop()
	case "lit_config.load_config":
		m.loadConfig(f, str(args.or(1, "path", nil)))
	case "litscope.record":
		o := m.newObject(record)
		o.entries = args.named
		return o, true
	case "litscope.absent": // for sure, where "is None" would be unknown
		return args.at(0) == nil, true
	case "litscope.is_record":
		o, isObject := args.at(0).(*object)
		return isObject && o.kind == record, true
	case "litscope.deny":
		if m.branch == nil {
			m.denied = append(m.denied, string(first))
		}
	case "litscope.initialized":
		m.initialized = true
	case "litscope.running":
		return host != nil, true
	case "litscope.tool":
		return Text(strings.TrimSuffix(string(joinPath(hole(toolsFolder), first)), "/")), true
	case "litscope.word_pattern":
		return wordPattern(first, args.at(1), args.at(2)), true
	case "litscope.llvm_config_says":
		if host != nil && host.Answers[string(first)] != "" {
			return Text(host.Answers[string(first)]), true
		}
		return unknown{needs: "llvm-config " + string(first)}, true
	case "litscope.resource_folder":
		folder := ""
		if clang := host.Locate(first); host != nil && clang.Known() {
			folder = host.ResourceFolder(string(clang))
		}
		if folder == "" {
			return hole("clang's resource folder"), true
		}
		return Text(folder), true
	default:
		return nil, false
	}
	return nil, true
}

// wordPattern is the regex that ToolSubst makes: the key as a word, not after one of pre nor before one of post.
func wordPattern(key Text, pre, post value) Text {
	excluding := func(opening string, chars value) string {
		list, _ := plain(chars)
		if list == "" {
			return ""
		}
		var escaped []string
		for _, char := range list {
			escaped = append(escaped, escape(string(char)))
		}
		return opening + "(" + strings.Join(escaped, "|") + "))"
	}
	if !key.Known() {
		return key
	}
	inWord := func(c rune) bool { return c >= 0x80 || isWordByte(byte(c)) }
	start := max(0, strings.IndexFunc(string(key), inWord))
	word := strings.TrimRightFunc(string(key[start:]), func(c rune) bool { return !inWord(c) })
	return Text(excluding("(?<!", pre) + string(key[:start]) + `\b` + word + `\b` + excluding("(?!", post))
}
