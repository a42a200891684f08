package litconfig

import (
	"path/filepath"
	"slices"
	"strings"

	"litscope/corpus/python"
)

// newConfiguration returns one with lit's defaults.
func (m *machine) newConfiguration() *object {
	config := m.newObject(configuration)
	inherited := m.openDict(environment)
	if m.tree.host != nil {
		inherited = m.dictOf(m.tree.host.Inherited)
	}
	m.set(config, "environment", inherited)
	m.set(config, "substitutions", m.newObject(list))
	for _, name := range [...]string{"suffixes", "excludes", "available_features", "limit_to_features"} {
		m.set(config, name, m.newObject(set))
	}
	for _, name := range [...]string{"parent", "test_format", "test_source_root", "test_exec_root", "parallelism_group"} {
		m.set(config, name, nil)
	}
	m.set(config, "name", Text(""))
	m.set(config, "unsupported", false)
	m.set(config, "pipefail", true)
	return config
}

// load follows a file, if it is there, and returns its variables.
func (m *machine) load(file string) (scope *object, found bool) {
	text, found := m.tree.read(file)
	if !found {
		return nil, false
	}
	if !slices.Contains(m.files, file) {
		m.files = append(m.files, file)
	}
	at, f := m.at, &frame{scope: m.newObject(record), file: file, template: strings.HasSuffix(file, ".in")}
	m.at = Source{File: file}
	m.steps += len(text) / 32
	if !text.Known() || m.calls >= maxCalls {
		m.escape(m.config, unknownFrom("files that load each other", text).needs)
		m.at = at
		return f.scope, true
	}
	m.set(f.scope, "config", m.config)
	m.set(f.scope, "lit_config", external("lit_config"))
	m.set(f.scope, "__file__", Text(file))
	m.calls++
	m.block(f, python.Parse(string(text)))
	m.calls--
	m.at = at
	return f.scope, true
}

// loadConfig is lit_config.load_config.
func (m *machine) loadConfig(f *frame, path Text) {
	f.loads = true
	if !path.Known() {
		path = m.findByEnding(f, path)
	}
	if path.Known() && filepath.IsAbs(string(path)) {
		if _, found := m.load(filepath.Clean(string(path))); found {
			m.finish()
			return
		}
	}
	m.escape(m.config, "the file "+path.String())
}

// findByEnding finds a file such as "@SOURCE_DIR@/test/lit.cfg.py" from the folder at hand or one above it.
// That also tells what the unknown folder is.
func (m *machine) findByEnding(f *frame, path Text) Text {
	known, names := path.split()
	ending := known[len(known)-1]
	if len(names) > 1 || known[0] != "" || !strings.HasPrefix(ending, "/") || f.file == "" {
		return path
	}
	for _, folder := range m.tree.upFrom(filepath.Dir(f.file)) {
		source := filepath.Join(folder, ending)
		file := m.tree.firstThere(source, source+".in") // a file of the build tree has its template in the sources
		if file == "" || slices.Contains(m.files, file) {
			continue
		}
		for _, e := range m.config.entries {
			if text, isText := e.value.(Text); isText && !text.Known() && file == source {
				e.value = Text(strings.ReplaceAll(string(text), string(hole(names[0])), folder))
				m.store(m.config, e)
			}
		}
		return Text(file)
	}
	return path
}

// finish gives the attributes the types that lit does after each file.
func (m *machine) finish() {
	for _, name := range [...]string{"suffixes", "excludes", "available_features", "limit_to_features", "substitutions", "environment"} {
		kind := set
		switch name {
		case "substitutions":
			kind = list
		case "environment":
			kind = dict
		}
		e := m.config.attribute(name)
		if o, isObject := e.value.(*object); !isObject || o.kind != kind {
			m.at = e.Source
			e.value = m.convert(kind, arguments{positional: []value{e.value}})
			m.store(m.config, e)
		}
	}
}

// relyOnSite notes that the configuration needs what a site configuration sets.
func (m *machine) relyOnSite() {
	if m.site == noSite {
		m.site = unseenSite
	}
}

// imported returns a module or a name in one. A module beside the file is followed, and any other is only named.
func (m *machine) imported(f *frame, name string) value {
	steps := strings.Split(name, ".")
	if f.file == "" || harmless(steps[0]+".") {
		return m.library(name)
	}
	for length := len(steps); length >= max(1, len(steps)-1); length-- {
		module := m.module(filepath.Join(filepath.Dir(f.file), filepath.Join(steps[:length]...)+".py"))
		if module != nil && length < len(steps) {
			return m.attribute(module, steps[length])
		}
		if module != nil {
			return module
		}
	}
	m.risk = "the module " + steps[0]
	return external(name)
}

// module follows a file once. It is nil for one that is not there, or that is still being imported.
func (m *machine) module(file string) *object {
	if scope, known := m.modules[file]; known {
		return scope
	}
	if m.modules == nil {
		m.modules = map[string]*object{}
	}
	m.modules[file] = nil
	m.modules[file], _ = m.load(file)
	return m.modules[file]
}

func (m *machine) importAll(f *frame, module value) {
	if scope, isObject := module.(*object); isObject {
		for _, e := range scope.entries {
			if !identical(e.key, Text("__file__")) {
				m.store(f.scope, e)
			}
		}
	}
}
