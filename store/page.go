package store

import "bytes"

// A layer's terms are one sorted list of entries. A row of the database, numbered
// from 1, holds a page of neighbouring entries, since a row for each would take twice
// as long to write. The head of a page has the keys and a few numbers, so that
// listing names never loads the bulk in its body.
const schema = `CREATE TABLE pages(id INTEGER PRIMARY KEY, last BLOB UNIQUE, head BLOB, body BLOB)`

// lastKey ends the last page, so that every key has a page at or after it.
const lastKey = "\xff"

// pageBuilder gathers entries, in the order of their keys.
type pageBuilder struct {
	head, body []byte
	last       []byte
	entries    int
}

// start opens a page after the one that ended with p.last. Naming that key lets
// a reader prove that SQLite led it to the right page.
func (p *pageBuilder) start() {
	p.head, p.body, p.entries = appendText(nil, p.last), nil, 0
}

func (p *pageBuilder) add(key, facts, bulk []byte) {
	shared := 0
	for shared < min(len(key), len(p.last)) && key[shared] == p.last[shared] {
		shared++
	}
	p.head = appendText(appendNumber(p.head, shared), key[shared:])
	p.head = appendNumber(appendText(p.head, facts), len(bulk))
	p.body = append(p.body, bulk...)
	p.last = append(p.last[:0], key...)
	p.entries++
}

// page steps through the entries of a row.
type page struct {
	row        int
	rest       decoder
	body       []byte // nil until it is loaded
	key        []byte // before the first step, the last key of the page before
	facts      decoder
	start, end int // of the entry's bulk in body
}

func (p *page) reset(row int, sealedHead []byte, place uint64) (err error) {
	p.row, p.body, p.end = row, nil, 0
	if p.rest, err = unseal(sealedHead, place); err == nil {
		p.key = append(p.key[:0], p.rest.text()...)
	}
	return err
}

func (p *page) next() bool {
	if len(p.rest) == 0 {
		return false
	}
	rest := p.rest
	shared, at := numberAt(rest, 0)
	length, at := numberAt(rest, at)
	p.key = append(p.key[:shared], rest[at:at+int(length)]...)
	length, at = numberAt(rest, at+int(length))
	p.facts = rest[at : at+int(length)]
	length, at = numberAt(rest, at+int(length))
	p.rest, p.start, p.end = rest[at:], p.end, p.end+int(length)
	return true
}

func (p *page) bulk() []byte { return p.body[p.start:p.end:p.end] }

func (p *page) before(key []byte) bool { return bytes.Compare(p.key, key) < 0 }
