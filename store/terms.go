package store

import (
	"bytes"
	"iter"
	"slices"
)

// Kind sorts terms apart: the word "add" is not the op "add". Kinds from
// FirstSymbolKind up belong to the indexer's symbols.
type Kind byte

// The kinds that every index has.
const (
	// Word terms are runs of ASCII letters, digits and underscores, and are posted by block.
	Word Kind = 1 + iota
	// Mark terms flag a file or block for the indexer's own use.
	Mark
	// FirstSymbolKind and later terms are posted by offset, with a detail.
	FirstSymbolKind
)

// MaxWord is the length at which a word is cut.
const MaxWord = 250

// A Posting says where a term occurs.
type Posting struct {
	File   FileID
	At     uint32 // a block's number, or a symbol's offset
	Detail uint32 // for symbols only
}

// appendKey makes keys that sort without regard to case, so that all the spellings of a name lie together.
func appendKey(key []byte, kind Kind, name []byte) []byte {
	key = append(key, byte(kind))
	start := len(key)
	key = append(appendLower(key, name), 0)
	if !bytes.Equal(key[start:len(key)-1], name) {
		key = append(key, name...)
	}
	return key
}

func appendLower(to, name []byte) []byte {
	for _, c := range name {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		to = append(to, c)
	}
	return to
}

func nameIn(key []byte) []byte {
	if last := len(key) - 1; key[last] == 0 {
		return key[1:last]
	}
	return key[len(key)/2+1:] // after the kind, the name in lower case and a NUL
}

// Names selects terms of one kind by the start of their names, in any case.
type Names struct {
	Kind   Kind
	Prefix string
	Whole  bool // the prefix is all of the name
}

// A Term is a name in one layer. It is valid during the call that receives it.
type Term struct {
	Name []byte
	// Count and Files count its postings and their files, dead ones included.
	Count, Files int

	layer *layer
	page  *page
	err   error
}

// Terms calls visit with each of the selected terms of each layer, until it returns false.
func (ix *Index) Terms(names Names, visit func(*Term) bool) error {
	prefix := appendLower([]byte{byte(names.Kind)}, []byte(names.Prefix))
	if names.Whole {
		prefix = append(prefix, 0)
	}
	term, more := Term{}, true
	for _, l := range ix.layers {
		err := l.seek(prefix, func(p *page) bool {
			if !bytes.HasPrefix(p.key, prefix) {
				return false
			}
			term.Name, term.Count, term.Files, term.layer, term.page = nameIn(p.key), p.facts.number(), p.facts.number(), l, p
			more = visit(&term)
			return more && term.err == nil
		})
		if err != nil {
			return err
		} else if term.err != nil || !more {
			break
		}
	}
	return term.err
}

// Postings yields the term's postings in the files of scope, in order. Terms reports a failure to load them.
func (t *Term) Postings(scope Scope) iter.Seq[Posting] {
	return func(yield func(Posting) bool) {
		if t.page.body == nil {
			if t.page.body, t.err = t.layer.body(t.page.row); t.err != nil {
				return
			}
		}
		kind := Kind(t.page.key[0])
		posting, wanted, earlier := Posting{File: t.layer.first}, false, uint32(0)
		bulk, end := t.page.bulk(), scope.end()
		for at := 0; at < len(bulk); {
			var step, number uint64
			step, at = numberAt(bulk, at)
			posting.At += uint32(step >> tagBits)
			switch step & (1<<tagBits - 1) {
			case earlierDetail: // or blockRun, whose last posting is yielded below
				for before := uint32(step>>tagBits) - 1; kind == Word && wanted && before > 0; before-- {
					if !yield(Posting{File: posting.File, At: posting.At - before}) {
						return
					}
				}
				posting.Detail, earlier = earlier, posting.Detail
			case newDetail:
				number, at = numberAt(bulk, at)
				posting.Detail, earlier = uint32(number), posting.Detail
			case newFile:
				posting.File += FileID(step >> tagBits)
				if posting.File >= end {
					return
				}
				number, at = numberAt(bulk, at)
				posting.At, wanted = uint32(number), scope.Has(posting.File)
				if kind >= FirstSymbolKind {
					number, at = numberAt(bulk, at)
					posting.Detail, earlier = uint32(number), uint32(number)
				}
			}
			if wanted && !yield(posting) {
				return
			}
		}
	}
}

// Marked returns the live files that have a Mark. Every query asks for some, so the answers are kept.
func (ix *Index) Marked(mark string) (Scope, error) {
	if ix.marked[mark] != nil {
		return slices.Clone(ix.marked[mark]), nil
	}
	live, err := ix.Scope("")
	if err != nil {
		return nil, err
	}
	files := make(Scope, len(live))
	err = ix.Terms(Names{Kind: Mark, Prefix: mark, Whole: true}, func(term *Term) bool {
		for posting := range term.Postings(live) {
			files.Add(posting.File)
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	if ix.marked == nil {
		ix.marked = map[string]Scope{}
	}
	ix.marked[mark] = files
	return slices.Clone(files), nil
}
