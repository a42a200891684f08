package litconfig

import (
	"slices"
)

// Limits that keep the reading of any file quick. Past them, the configuration is unknown.
const (
	maxSteps = 500_000
	maxCalls = 50      // nested calls, imports and loads
	maxText  = 1 << 16 // bytes in one value
)

// A machine follows one configuration file, and those that it loads.
type machine struct {
	tree    *Tree
	config  *object
	folder  string // of the suite or the local configuration
	files   []string
	modules map[string]*object // by file
	site    site

	at      Source // the statement at hand; lit's helpers count as the line that calls them
	helpers *frame // those of helpers.py, once used
	// forHelpers is the configuration that they change. As in lit, it is never that of a local file.
	forHelpers  func() *object
	denied      []string // see Set
	initialized bool     // lit.llvm.initialize has been called

	branch    *branch // nil where what happens is certain
	lastDoubt Fact    // that of the latest fork
	stopped   bool    // the statement at hand has ended the program
	risk      string  // the latest step that could have raised an exception

	objects, steps, calls int
}

// site is what is known of the site configuration, which a build tree would hold.
type site uint8

const (
	noSite     site = iota // there is no sign of one
	seenSite               // it was read, or its template
	unseenSite             // the configuration relies on one that is not there to read
)

// A frame is a file's or a call's variables.
type frame struct {
	scope    *object
	outer    *frame
	file     string // empty for lit's helpers
	template bool   // CMake fills in the file's @NAMES@
	globals  []string
	loads    bool // it has called load_config

	result   value
	returned bool
}

func (m *machine) newFrame(outer *frame) *frame {
	return &frame{scope: m.newObject(record), outer: outer, file: outer.file, template: outer.template}
}

func (m *machine) newObject(kind objectKind, items ...value) *object {
	m.objects++
	o := &object{kind: kind, born: m.objects}
	for _, item := range items {
		m.add(o, item, m.certain())
	}
	return o
}

func (m *machine) certain() Fact { return Fact{Truth: Yes, Source: m.at} }

func (m *machine) doubtful(needs string) Fact { return Fact{Unknown, m.at, needs} }

// risky is for a result that might have been an exception.
func (m *machine) risky(v value) value {
	m.risk = unknownFrom("a value that may be missing", v).needs
	return v
}

func (m *machine) exhausted() bool { return m.steps > maxSteps }

// change must come before each change to an object.
func (m *machine) change(o *object) {
	m.branch.save(o)
	m.steps += 1 + len(o.entries)/32
	if o.shared {
		o.entries, o.shared = slices.Clone(o.entries), false
	}
}

// add appends to a list, or adds to a set.
func (m *machine) add(o *object, item value, fact Fact) {
	either, _ := item.(unknown)
	switch {
	case !o.keyed():
		m.change(o)
		o.entries = append(o.entries, entry{nil, item, fact})
	case len(either.options) > 0:
		for _, option := range either.options {
			m.add(o, option, Fact{Unknown, fact.Source, either.needs})
		}
	default:
		if at := o.find(item); at < 0 || o.entries[at].Truth < fact.Truth {
			m.store(o, entry{item, item, fact})
		}
	}
}

// store puts an entry in the place of the one with its key.
func (m *machine) store(o *object, e entry) {
	m.change(o)
	if at := o.find(e.key); at >= 0 {
		o.entries[at] = e
	} else {
		o.entries = append(o.entries, e)
	}
}

func (m *machine) set(o *object, name string, v value) { m.store(o, entry{Text(name), v, m.certain()}) }

// extend adds the items of any value that can be looped over.
func (m *machine) extend(o *object, from value) {
	source, isObject := from.(*object)
	if !isObject {
		m.open(o, unknownFrom("a loop over a text", from).needs)
		return
	}
	for _, e := range slices.Clone(source.entries) {
		switch {
		case m.exhausted():
		case o.kind != dict:
			m.add(o, source.item(e), e.Fact)
		case source.kind == dict:
			m.when(e.Fact, func() { m.setItem(o, e.key, e.value) })
		default:
			m.when(e.Fact, func() { m.setItem(o, m.index(e.value, 0), m.index(e.value, 1)) })
		}
	}
	if source.rest.Truth == Unknown {
		m.open(o, source.rest.Needs)
	}
}

// open says that an object may hold more than was read.
func (m *machine) open(o *object, needs string) {
	if o.rest.Truth == No {
		m.change(o)
		o.rest = m.doubtful(needs)
	}
}

// blur says that any entry of an object may be gone too.
func (m *machine) blur(o *object, needs string) {
	m.open(o, needs)
	m.change(o)
	for i := range o.entries {
		o.entries[i].Fact = Fact{Unknown, o.entries[i].Source, needs}
	}
}

// escape is for an object that code which can't be read has had. That is taken to add to it, and to remove nothing.
func (m *machine) escape(o *object, needs string) {
	m.open(o, needs)
	for i := 0; o.kind == configuration && i < len(o.entries); i++ {
		if inner, isObject := o.entries[i].value.(*object); isObject && inner.kind != tuple && inner.kind <= dict {
			m.open(inner, needs)
		}
	}
}

// copyOf is Python's deepcopy. It only reads the original, which other machines may be copying too.
func (m *machine) copyOf(o *object, copies map[*object]*object) *object {
	if copies[o] != nil {
		return copies[o]
	}
	twin := m.newObject(o.kind)
	twin.contents, twin.shared, copies[o] = o.contents, true, twin
	for i, e := range o.entries {
		switch inner := e.value.(type) {
		case *object:
			if inner.kind != tuple || slices.ContainsFunc(inner.entries, holdsReference) {
				m.change(twin)
				twin.entries[i].value = m.copyOf(inner, copies)
			}
		case *function, method:
			m.change(twin)
			twin.entries[i].value = unknown{needs: "a function of another file"}
		}
	}
	return twin
}

func holdsReference(e entry) bool {
	switch e.value.(type) {
	case *object, *function, method:
		return true
	}
	return false
}
