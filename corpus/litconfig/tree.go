package litconfig

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// maxFile is the size of the largest configuration file that is read.
const maxFile = 1 << 20

// Options say where a Tree reads.
type Options struct {
	// Top is the highest folder in which a suite is looked for; empty for no limit.
	Top string
	// Decode turns a file's bytes into text.
	Decode func([]byte) []byte
	// Remembered is the file in which Remember keeps what lit has loaded; empty for none.
	Remembered string
	// Host, if set, is what the configuration is read for.
	Host *Host
	// Consult, if set, hears of each file before it is read, there or not. Calls are concurrent.
	Consult func(file string)
}

// A Tree reads the configuration of folders as they are asked for, and each file once. Any goroutines may share it.
type Tree struct {
	options Options
	host    *Host

	folders sync.Map // *folder, by absolute path
	listed  sync.Map // []string: the configuration files of a folder, where a walk has told
	texts   sync.Map // func() (Text, bool), by absolute path

	builtOnce sync.Once
	built     map[string]snapshot
}

// folder is the configuration of one, with the state from which those below it start.
type folder struct {
	once sync.Once
	*Config
	state *object
	suite *object // the state of the suite's own folder
	site  site
}

// NewTree reads nothing yet.
func NewTree(options Options) *Tree { return &Tree{options: options, host: options.Host} }

// Listed spares the tree from looking for configuration files in a folder. The names are all those in it, sorted.
// It returns those that lit's configuration may go by.
func (t *Tree) Listed(folder string, names []string) []string {
	start, _ := slices.BinarySearch(names, "lit.")
	end, _ := slices.BinarySearch(names, "lit/")
	t.listed.LoadOrStore(folder, append([]string(nil), names[start:end]...))
	return names[start:end]
}

// IsFile reports whether a name is one that lit's configuration, or the template of one, goes by.
func IsFile(name string) bool {
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".in"), ".py")
	return name == "lit.cfg" || name == "lit.site.cfg" || name == "lit.local.cfg"
}

// For returns the configuration of the tests in an absolute folder.
func (t *Tree) For(path string) *Config { return t.folder(path).Config }

func (t *Tree) folder(path string) *folder {
	stored, known := t.folders.Load(path)
	if !known {
		stored, _ = t.folders.LoadOrStore(path, new(folder))
	}
	f := stored.(*folder)
	f.once.Do(func() { t.fill(f, path) })
	return f
}

func (t *Tree) fill(f *folder, path string) {
	built, isBuilt := t.snapshotOf(path)
	if isBuilt && built.IsSuite {
		t.restore(f, path, built, nil)
	} else if !t.loadSuite(f, path) {
		t.inherit(f, path)
	}
	if !f.Found() {
		return
	}
	hidden := f.Hidden
	if isBuilt && !built.IsSuite && f.Build != "" {
		t.restore(f, path, built, f)
	} else if local := t.first(path, "lit.local.cfg.py", "lit.local.cfg"); local != "" && !(isBuilt && built.IsSuite) {
		m := t.machineBelow(f, path)
		m.load(local)
		f.Config, f.state = m.describe(f), m.config
	} else {
		return
	}
	f.Hidden = hidden
}

func (t *Tree) inherit(f *folder, path string) {
	above := filepath.Dir(path)
	if above == path || path == t.options.Top {
		f.Config = t.unconfigured()
		return
	}
	parent := t.folder(above)
	f.Config, f.state, f.suite, f.site = parent.Config, parent.state, parent.suite, parent.site
	if hidden := parent.hides(path); f.Found() && hidden != f.Hidden {
		own := *f.Config
		own.Hidden, f.Config = hidden, &own
	}
}

// unconfigured is the configuration where there is none. For a run, it has the features that the host decides.
func (t *Tree) unconfigured() *Config {
	if t.host == nil {
		return &Config{}
	}
	m := t.newMachine("")
	m.callHelper("assume_usual_features")
	c := &Config{Features: describeSet(m.object("available_features"))}
	c.Features.Rest, c.Features.Denied = Fact{Truth: Unknown, Needs: "a lit configuration"}, m.denied
	return c
}

func (t *Tree) newMachine(path string) *machine {
	m := &machine{tree: t, folder: path}
	m.config = m.newConfiguration()
	m.forHelpers = func() *object { return m.config }
	return m
}

func (t *Tree) machineBelow(parent *folder, path string) *machine {
	m := &machine{tree: t, folder: path, files: slices.Clone(parent.Files), site: parent.site, denied: slices.Clone(parent.Features.Denied), initialized: true}
	m.config = m.copyOf(parent.state, map[*object]*object{})
	suite := parent.suite
	m.forHelpers = func() *object { return m.copyOf(suite, map[*object]*object{}) }
	return m
}

// loadSuite reads the suite that starts in a folder, if one does. A site configuration comes first, as in lit.
func (t *Tree) loadSuite(f *folder, path string) (found bool) {
	site := t.first(path, "lit.site.cfg.py", "lit.site.cfg", "lit.site.cfg.py.in", "lit.site.cfg.in")
	main := t.first(path, "lit.cfg.py", "lit.cfg")
	if site == "" && main == "" {
		return false
	}
	m := t.newMachine(path)
	if site != "" {
		m.site = seenSite
		m.load(site)
	}
	if main != "" && !slices.Contains(m.files, main) && (site == "" || strings.HasSuffix(site, ".in")) {
		m.load(main)
	}
	f.Config = m.describe(nil)
	f.state, f.suite, f.site = m.config, m.config, m.site
	if root, known := plain(m.config.attribute("test_source_root").value); known && realpath(Text(filepath.Clean(root))) != Text(path) {
		f.Hidden = Fact{Unknown, m.config.attribute("test_source_root").Source, "tests that lie in " + root}
	}
	return true
}

// first returns the first file of some names that a folder has.
func (t *Tree) first(folder string, names ...string) string {
	listed, isListed := t.listed.Load(folder)
	var files []string
	for _, name := range names {
		if !isListed || slices.Contains(listed.([]string), name) {
			files = append(files, filepath.Join(folder, name))
		}
	}
	return t.firstThere(files...)
}

func (t *Tree) firstThere(files ...string) string {
	for _, file := range files {
		if _, found := t.read(file); found {
			return file
		}
	}
	return ""
}

// upFrom lists a folder and those above it.
func (t *Tree) upFrom(path string) []string {
	folders := []string{path}
	for path != t.options.Top && filepath.Dir(path) != path {
		path = filepath.Dir(path)
		folders = append(folders, path)
	}
	return folders
}

// read returns a file's text, which is unknown if the file is there and can't be read.
func (t *Tree) read(file string) (text Text, found bool) {
	stored, _ := t.texts.LoadOrStore(file, sync.OnceValues(func() (Text, bool) {
		if t.options.Consult != nil {
			t.options.Consult(file)
		}
		return t.readNow(file)
	}))
	return stored.(func() (Text, bool))()
}

func (t *Tree) readNow(file string) (text Text, found bool) {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	if info.Size() > maxFile {
		return hole("the file " + file + ", which is over 1 MB"), true
	}
	raw, err := os.ReadFile(file)
	if err != nil {
		return hole("the file " + file + ", which can't be read"), true
	}
	return Text(t.options.Decode(raw)), true
}
