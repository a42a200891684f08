package litconfig

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Loaded is the configuration that lit itself has loaded for a folder that has a file of it.
type Loaded struct {
	Folder  string // absolute
	IsSuite bool
	Files   []string // all that could have shaped it, there or not; the folder's own is last
	// Attributes are those of lit's config object that JSON can hold. Below a suite, only those that differ from the parent's.
	Attributes map[string]json.RawMessage
}

// A snapshot holds for as long as its files have these sums.
type snapshot struct {
	Loaded
	Build string
	Sums  []uint64
}

// Remember keeps what lit has loaded from a build tree, beside what it loaded from that tree before. A folder comes before those in it.
func Remember(options Options, build string, loaded []Loaded) error {
	t := NewTree(options)
	before, _ := os.ReadFile(options.Remembered)
	var all map[string]snapshot
	if json.Unmarshal(before, &all) != nil {
		all = map[string]snapshot{}
	}
	maps.DeleteFunc(all, func(_ string, s snapshot) bool { return s.Build != build })
	for _, l := range loaded {
		if old, known := all[l.Folder]; known && !maps.EqualFunc(old.Attributes, l.Attributes, sameJSON) { // those below were told from the old one
			maps.DeleteFunc(all, func(folder string, _ snapshot) bool {
				return strings.HasPrefix(folder, l.Folder+string(filepath.Separator))
			})
		}
		all[l.Folder] = snapshot{l, build, t.sums(l.Files)}
	}
	text, err := json.Marshal(all)
	if err != nil || slices.Equal(text, before) {
		return err
	}
	return WriteWhole(options.Remembered, text)
}

// WriteWhole writes a file of the cache so that no reader sees a part of it.
func WriteWhole(path string, text []byte) error {
	next, err := os.CreateTemp(filepath.Dir(path), "next-")
	if err != nil {
		return err
	}
	defer os.Remove(next.Name())
	_, err = next.Write(text)
	err = errors.Join(err, next.Close())
	if err != nil {
		return err
	}
	return os.Rename(next.Name(), path)
}

func sameJSON(a, b json.RawMessage) bool {
	first, _ := json.Marshal(a) // which drops blanks; both were decoded
	second, _ := json.Marshal(b)
	return slices.Equal(first, second)
}

func (t *Tree) sums(files []string) (sums []uint64) {
	for _, file := range files {
		sum := uint64(0)
		if text, found := t.read(file); found {
			sum = xxhash.Sum64String(string(text))
		}
		sums = append(sums, sum)
	}
	return sums
}

// snapshotOf returns what lit has loaded for a folder, unless a file of it has changed since.
func (t *Tree) snapshotOf(path string) (s snapshot, holds bool) {
	t.builtOnce.Do(func() {
		if t.options.Remembered == "" {
			return
		}
		if t.options.Consult != nil {
			t.options.Consult(t.options.Remembered)
		}
		text, _ := os.ReadFile(t.options.Remembered)
		if json.Unmarshal(text, &t.built) != nil {
			t.built = nil
		}
	})
	s, holds = t.built[path]
	return s, holds && len(s.Files) > 0 && slices.Equal(s.Sums, t.sums(s.Files))
}

// restore gives a folder the configuration of a snapshot.
func (t *Tree) restore(f *folder, path string, s snapshot, parent *folder) {
	m := t.newMachine(path)
	if parent != nil {
		m = t.machineBelow(parent, path)
	}
	m.site, m.files = seenSite, nil
	for i, file := range s.Files {
		if s.Sums[i] != 0 {
			m.files, m.at = append(m.files, file), Source{File: file}
		}
	}
	m.open(m.config, "an attribute that was not kept")
	for _, name := range slices.Sorted(maps.Keys(s.Attributes)) {
		var decoded any
		if json.Unmarshal(s.Attributes[name], &decoded) == nil {
			m.set(m.config, name, m.fromJSON(decoded, name == "test_format"))
		}
	}
	f.Config = m.describe(parent)
	kept, _ := json.Marshal(s) // it came from JSON
	f.Sum ^= xxhash.Sum64(kept)
	f.Build, f.state, f.site = s.Build, m.config, seenSite
	if parent == nil {
		f.suite = m.config
	}
}

func (m *machine) fromJSON(decoded any, isRecord bool) value {
	switch decoded := decoded.(type) {
	case string:
		return Text(decoded)
	case float64:
		return int(decoded)
	case []any:
		o := m.newObject(list)
		for _, item := range decoded {
			m.add(o, m.fromJSON(item, false), m.certain())
		}
		return o
	case map[string]any:
		o := m.newObject(dict)
		if isRecord {
			o.kind = record
		}
		for _, name := range slices.Sorted(maps.Keys(decoded)) {
			m.set(o, name, m.fromJSON(decoded[name], false))
		}
		return o
	}
	return decoded // nil or a bool
}
