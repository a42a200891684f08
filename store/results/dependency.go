package results

import (
	"cmp"
	"context"
	"encoding/binary"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"litscope/corpus"
)

// A Dependency is what a test found at a path, when it looked.
type Dependency struct {
	Path   string // absolute, as the test spelt it
	Aspect Aspect
	State  State
}

// An Aspect is what mattered of a path.
type Aspect uint8

// The aspects.
const (
	Unseen   Aspect = iota // it stands for what could not be observed, and is never current
	Content                // a file's bytes and mode, or which folder it is
	Link                   // where a symbolic link points
	Listing                // the names in a folder
	Presence               // whether something is there, and of what kind
)

// State is what a dependency held. It is zero for one that was not there.
type State struct {
	Stamp  corpus.Stamp // of a regular file
	Digest uint64       // of all but a large file, so that touching a file outdates nothing
}

// SortDependencies puts them in the order that a Result has them in.
func SortDependencies(list []Dependency) {
	slices.SortFunc(list, func(a, b Dependency) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Aspect, b.Aspect))
	})
}

// Observed reports whether the result's dependencies are all known.
func (r *Result) Observed() bool {
	return len(r.Dependencies) > 0 && !slices.ContainsFunc(r.Dependencies, func(d Dependency) bool { return d.Aspect == Unseen })
}

// A Group is some dependencies. The tests that have the same tools share most of their groups, in memory as on the disk.
type Group struct{ Dependencies []Dependency }

// packedGroups are the dependencies of one test.
type packedGroups struct {
	own    []byte           // those in its folder
	ids    []byte           // of the shared groups, in 8 bytes each
	shared map[int64][]byte // by the digest of each, which is its id
}

// packGroups cuts the sorted dependencies after certain paths, so that lists which are mostly alike fall into the same groups.
func packGroups(dependencies []Dependency, folder string) packedGroups {
	const usualSize = 32
	packed := packedGroups{shared: map[int64][]byte{}}
	var group []byte
	cut := func() {
		if len(group) > 0 {
			id := xxhash.Sum64(group)
			packed.ids = binary.LittleEndian.AppendUint64(packed.ids, id)
			packed.shared[int64(id)], group = group, nil
		}
	}
	for _, d := range dependencies {
		if strings.HasPrefix(d.Path, folder+string(filepath.Separator)) {
			packed.own = appendDependency(packed.own, d)
			continue
		}
		group = appendDependency(group, d)
		if xxhash.Sum64String(d.Path)%usualSize == 0 {
			cut()
		}
	}
	cut()
	return packed
}

// A dependency is stored as its aspect, its state, its path and a NUL.
const dependencyHead = 1 + 8 + 8

func appendDependency(encoded []byte, d Dependency) []byte {
	encoded = append(encoded, byte(d.Aspect))
	encoded = binary.LittleEndian.AppendUint64(encoded, uint64(d.State.Stamp))
	encoded = binary.LittleEndian.AppendUint64(encoded, d.State.Digest)
	return append(append(encoded, d.Path...), 0)
}

// decodeGroup takes what is damaged for Unseen, which makes the test run again.
func decodeGroup(encoded []byte) *Group {
	group, text := &Group{}, string(encoded)
	for at := 0; at < len(text); {
		path, _, ended := strings.Cut(text[min(at+dependencyHead, len(text)):], "\x00")
		if !ended {
			return unseenGroup()
		}
		state := State{corpus.Stamp(binary.LittleEndian.Uint64(encoded[at+1:])), binary.LittleEndian.Uint64(encoded[at+9:])}
		group.Dependencies = append(group.Dependencies, Dependency{path, Aspect(encoded[at]), state})
		at += dependencyHead + len(path) + 1
	}
	return group
}

func unseenGroup() *Group { return &Group{[]Dependency{{Aspect: Unseen}}} }

// groupsOf reads each shared group only once.
func (d *DB) groupsOf(own, ids []byte) []*Group {
	if d.groups == nil {
		d.groups = map[int64]*Group{}
	}
	groups := make([]*Group, 0, len(ids)/8+1)
	for ; len(ids) >= 8; ids = ids[8:] {
		id := int64(binary.LittleEndian.Uint64(ids))
		if d.groups[id] == nil {
			d.groups[id] = d.readGroup(id)
		}
		groups = append(groups, d.groups[id])
	}
	return append(groups, decodeGroup(own)) // last, since a changed tool spares the look at each test
}

func (d *DB) readGroup(id int64) *Group {
	var encoded []byte
	err := d.db.QueryRowContext(context.Background(), `SELECT dependencies FROM groups WHERE id = ?`, id).Scan(&encoded)
	if err != nil || int64(xxhash.Sum64(encoded)) != id {
		return unseenGroup()
	}
	return decodeGroup(encoded)
}

// sweepGroups drops the groups that no verdict names, each time that their number has doubled.
func (tx *transaction) sweepGroups() {
	const fewest = 1000
	var count, afterLastSweep int
	tx.scan(`SELECT count(*) FROM groups`, &count)
	tx.scan(`PRAGMA user_version`, &afterLastSweep)
	if count < max(2*afterLastSweep, fewest) {
		return
	}
	named := map[int64]bool{}
	for _, ids := range column[[]byte](tx, `SELECT groups FROM verdicts`) {
		for ; len(ids) >= 8; ids = ids[8:] {
			named[int64(binary.LittleEndian.Uint64(ids))] = true
		}
	}
	for _, id := range column[int64](tx, `SELECT id FROM groups`) {
		if !named[id] {
			tx.exec(`DELETE FROM groups WHERE id = ?`, id)
		}
	}
	tx.exec(`PRAGMA user_version = ` + strconv.Itoa(len(named)))
}
