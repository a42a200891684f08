package audit

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"os"
	"sync"

	"github.com/cespare/xxhash/v2"

	"litscope/corpus"
	"litscope/corpus/harness"
	"litscope/indexer"
	"litscope/internal/source"
	"litscope/store"
)

const memoryFile = "audit.kept"

// A memory spares an audit the files that must have the findings that they had in the last one.
// It holds no file whose findings depend on facts about others. A nil memory holds nothing.
type memory struct {
	corpus *corpus.Corpus
	mutex  sync.Mutex
	kept   remembered
	bases  map[uint64]uint64 // of the files of this audit, as in kept
	learnt bool
}

// remembered is a memory as it is stored. Files go by the digests of their paths.
type remembered struct {
	Conditions uint64            // the program, the settings and the choice of rules
	Bases      map[uint64]uint64 // see Basis
	Notes      map[uint64]notes  // only for a file that has any
}

type notes struct {
	Findings []keptFinding
	Doubts   []harness.Doubt
}

// A keptFinding is a Finding that was not tried.
type keptFinding struct {
	Rule     string
	Severity Severity
	Span     source.Span
	Lines    []int
	Line     int
	Message  string
	Fix      *Fix
}

// Basis stands for all that decides a file's findings, apart from the settings file and from Facts:
// the file, the tests that read it, and lit's configuration of each. It is Unsettled if one of them is.
func Basis(c *corpus.Corpus, file corpus.File, readers *indexer.Readers) corpus.Stamp {
	basis := uint64(1)
	add := func(file corpus.File) {
		if file.Stamp == corpus.Unsettled {
			basis = 0
		}
		for _, part := range []uint64{xxhash.Sum64String(file.Path), uint64(file.Stamp), c.Settings.Lit(corpus.Parent(file.Path)).Sum} {
			if basis != 0 {
				basis = max(1, (basis^part)*0x9E3779B97F4A7C15^basis>>29)
			}
		}
	}
	add(file)
	for _, path := range readers.Of(file.Path) {
		reader, _ := c.Stat(path) // with no stamp, nothing is taken to stand
		add(reader)
	}
	return corpus.Stamp(basis)
}

// openMemory starts afresh if the last audit was under other conditions, or its file is damaged.
func openMemory(c *corpus.Corpus, options Options) *memory {
	self, _ := os.Executable()
	program, err := (&corpus.Corpus{Root: self}).Stat("")
	if err != nil || program.Stamp == corpus.Unsettled {
		return nil
	}
	conditions := xxhash.Sum64(fmt.Appendf(nil, "%d %q %q %#v", program.Stamp, options.Select, options.Ignore, c.Settings.Tests))
	m := &memory{corpus: c, bases: map[uint64]uint64{}}
	if gob.NewDecoder(bytes.NewReader(store.ReadSealed(c.Root, memoryFile))).Decode(&m.kept) != nil || m.kept.Conditions != conditions {
		m.kept = remembered{Conditions: conditions}
	}
	if m.kept.Bases == nil {
		m.kept.Bases = map[uint64]uint64{}
	}
	if m.kept.Notes == nil {
		m.kept.Notes = map[uint64]notes{}
	}
	return m
}

// knows takes note of a file that is about to be audited, and reports whether it is remembered as it is.
func (m *memory) knows(file corpus.File, readers *indexer.Readers) bool {
	if m == nil {
		return false
	}
	key, basis := xxhash.Sum64String(file.Path), Basis(m.corpus, file, readers)
	m.bases[key] = uint64(basis)
	return basis.Same(corpus.Stamp(m.kept.Bases[key]))
}

// recall returns what was found in a file that the memory knows.
func (m *memory) recall(path string) (findings []Finding, doubts []harness.Doubt) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	kept := m.kept.Notes[xxhash.Sum64String(path)]
	for _, f := range kept.Findings {
		findings = append(findings, Finding{Rule: f.Rule, Severity: f.Severity, Span: f.Span, Line: f.Line, Lines: f.Lines, Message: f.Message, Fix: f.Fix})
	}
	return findings, kept.Doubts
}

// stillHolds reports whether a file is as it was when the memory was asked about it.
func (m *memory) stillHolds(path string, readers *indexer.Readers) bool {
	file, err := m.corpus.Stat(path)
	return err == nil && uint64(Basis(m.corpus, file, readers)) == m.bases[xxhash.Sum64String(path)]
}

func (m *memory) learn(path string, findings []Finding, doubts []harness.Doubt) {
	key := xxhash.Sum64String(path)
	if m == nil || m.bases[key] == uint64(corpus.Unsettled) {
		return
	}
	kept := notes{Doubts: doubts}
	for _, f := range findings {
		kept.Findings = append(kept.Findings, keptFinding{f.Rule, f.Severity, f.Span, f.Lines, f.Line, f.Message, f.Fix})
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.kept.Bases[key], m.learnt = m.bases[key], true
	delete(m.kept.Notes, key)
	if len(findings)+len(doubts) > 0 {
		m.kept.Notes[key] = kept
	}
}

// save keeps what was learnt. After an audit of the whole corpus, it forgets the files that are gone.
func (m *memory) save(whole bool) {
	if m == nil || !m.learnt {
		return
	}
	for key := range m.kept.Bases {
		_, there := m.bases[key]
		if whole && !there {
			delete(m.kept.Bases, key)
			delete(m.kept.Notes, key)
		}
	}
	var encoded bytes.Buffer
	if gob.NewEncoder(&encoded).Encode(&m.kept) == nil {
		_ = store.WriteSealed(m.corpus.Root, memoryFile, encoded.Bytes()) // at worst the next audit reads all
	}
}
