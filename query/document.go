package query

import (
	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/indexer"
)

// A document is the candidate that a worker has open. It reads and parses no more than the query needs.
type document struct {
	*candidate
	reader corpus.Reader
	// wholeTests says to read on past a NUL in a test.
	wholeTests bool
	// trusted says that the file is as the index has it.
	trusted bool
	pieces  []piece
	text    []byte // all of it, if it was read whole

	test    corpus.Test
	parsed  bool
	scanner symbol.Scanner
	poster  indexer.Poster
	feeds   []symbol.Feed // nil until asked for

	isOutput      bool
	outputs       []*output
	outputsLoaded bool
	failure       error // to load them
}

// A piece is some whole lines of a file.
type piece struct {
	offset, line int
	text         []byte
}

func (d *document) open(c *candidate) error {
	if d.reader.Corpus != c.from.View.Corpus {
		d.reader.Close()
		d.reader.Corpus = c.from.View.Corpus
	}
	d.reader.Copies = c.from.View.Copies
	now, err := d.reader.Reopen(c.File.File)
	d.candidate, d.trusted = c, c.indexed && c.Stamp.Same(now.Stamp)
	d.pieces, d.text, d.parsed = d.pieces[:0], nil, false
	d.feeds, d.outputs, d.outputsLoaded, d.failure = nil, nil, false, nil
	return err
}

func (d *document) readWhole() (err error) {
	if d.wholeTests && !d.from.IsFile {
		d.text, _, err = d.reader.TestText()
	} else {
		d.text, _, err = d.reader.Text(d.from.IsFile)
	}
	d.pieces = append(d.pieces[:0], piece{0, 1, d.text})
	return err
}

// cheapGap is how many needless bytes cost less to read than another system call.
const cheapGap = 2 << 10

// readBlocks reads the blocks in which the leaves have postings, each run of them at once.
func (d *document) readBlocks(leaves []narrowing, next []int) error {
	d.pieces = d.pieces[:0]
	clear(next)
	var run piece
	end, left := 0, 0
	read := func() (err error) {
		if end > run.offset {
			run.text, err = d.reader.Range(run.offset, end)
			d.pieces = append(d.pieces, run)
		}
		return err
	}
	for _, n := range leaves {
		left += len(n.postings)
	}
	for number, block := range d.Blocks.All() {
		before := left
		for i := range leaves {
			limit, postings := number+1, leaves[i].postings
			if leaves[i].exact {
				limit = block.End
			}
			for next[i] < len(postings) && int(postings[next[i]].At) < limit {
				next[i]++
				left--
			}
		}
		if left < before && (block.Start > end+cheapGap || end == 0) {
			if err := read(); err != nil {
				return err
			}
			run = piece{offset: block.Start, line: block.Line}
		}
		if left < before {
			end = block.End
		}
		if left == 0 {
			break
		}
	}
	return read()
}

// asTest parses a document that was read whole.
func (d *document) asTest() *corpus.Test {
	if !d.parsed {
		var foreign []corpus.Call
		if d.from.readers != nil {
			foreign = d.from.readers.Calls(d.Path)
		}
		d.test.Load(d.reader.Corpus, d.Path, d.text, foreign)
		d.parsed = true
	}
	return &d.test
}

func (d *document) allFeeds() []symbol.Feed {
	if d.feeds == nil {
		d.feeds = symbol.Feeds(d.asTest())
	}
	return d.feeds
}

func (d *document) feed(call int) *symbol.Feed { return &d.allFeeds()[call] }

func (d *document) scan(emit func(*symbol.Symbol)) { d.scanner.Scan(d.asTest(), emit) }

// language returns what the document's own comments say that it is, even if only some of it was read.
func (d *document) language() corpus.Language {
	if d.text != nil {
		return d.asTest().Language
	}
	text, _ := d.reader.Corpus.Read(d.Path) // the extension decides for a file that is gone
	return d.reader.Corpus.NewTest(d.Path, text, nil).Language
}
