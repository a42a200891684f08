package store

import (
	"bytes"
	"context"
	"encoding/binary"
	"iter"
	"strconv"

	"litscope/corpus"
)

// filesPerPage is fixed, so that a file's id gives its row.
const filesPerPage = 24

// filePrefix starts the keys of files, ahead of every kind of term.
const filePrefix = "\x00"

// File is a file as it was when indexed.
type File struct {
	corpus.File
	ID     FileID
	Blocks Blocks // none if offsets in the text are not those in the file
}

// Blocks divides a text into runs of whole lines. Words are indexed by block,
// so a query reads only the blocks that have its words.
type Blocks []byte

// Block is one such run.
type Block struct {
	Start, End int // offsets in the text
	Line       int // the number of its first line
}

// Append adds a block of so many bytes and newlines.
func (b Blocks) Append(size, lines int) Blocks { return appendNumber(appendNumber(b, size), lines) }

// All yields the blocks with their numbers.
func (b Blocks) All() iter.Seq2[int, Block] {
	return func(yield func(int, Block) bool) {
		block := Block{Line: 1}
		for d, i := decoder(b), 0; len(d) > 0; i++ {
			block.Start = block.End
			block.End += d.number()
			if !yield(i, block) {
				return
			}
			block.Line += d.number()
		}
	}
}

func (p *pageBuilder) addFile(file *File) {
	facts := binary.LittleEndian.AppendUint64(nil, uint64(file.Stamp))
	p.add([]byte(filePrefix+file.Path), appendNumber(appendNumber(facts, file.Size), p.entries), file.Blocks)
}

func (l *layer) file(p *page) File {
	var file File
	facts := p.facts
	file.Path = string(p.key[len(filePrefix):])
	file.Stamp = corpus.Stamp(binary.LittleEndian.Uint64(facts.take(8)))
	file.Size = int64(facts.large())
	file.ID = l.first + FileID((p.row-1)*filesPerPage+facts.number())
	if p.body != nil {
		file.Blocks = p.bulk()
	}
	return file
}

// firstFrom returns the id of the layer's first file at or after a path.
func (l *layer) firstFrom(path string) (FileID, error) {
	id := l.first + FileID(l.files)
	err := l.seek([]byte(filePrefix+path), func(p *page) bool {
		if p.key[0] == filePrefix[0] {
			id = l.file(p).ID
		}
		return false
	})
	return id, err
}

// Under returns the live files at or below a path, without their blocks, by layer and then by path.
func (ix *Index) Under(path string) ([]File, error) {
	var files []File
	if path == "" {
		files = make([]File, 0, ix.Len())
	}
	prefix := []byte(filePrefix + path)
	for _, l := range ix.layers {
		err := l.seek(prefix, func(p *page) bool {
			if !bytes.HasPrefix(p.key, prefix) {
				return false
			}
			if file := l.file(p); corpus.Within(file.Path, path) && !ix.isDead(file.ID) {
				files = append(files, file)
			}
			return true
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// Files calls visit with the file of each id, in turn. The ids must ascend.
func (ix *Index) Files(ids []FileID, visit func(File)) error {
	for _, l := range ix.layers {
		count := 0
		for count < len(ids) && ids[count] < l.first+FileID(l.files) {
			count++
		}
		if err := l.filesOf(ids[:count], visit); err != nil {
			return err
		}
		ids = ids[count:]
	}
	return nil
}

func (l *layer) filesOf(ids []FileID, visit func(File)) error {
	if len(ids) == 0 {
		return nil
	}
	rowOf := func(id FileID) int { return 1 + int(id-l.first)/filesPerPage }
	statement := []byte(`SELECT id, head, body FROM pages WHERE id IN (`) // one statement costs far less than one a row
	for i, id := range ids {
		if i == 0 || rowOf(id) != rowOf(ids[i-1]) {
			statement = append(strconv.AppendInt(statement, int64(rowOf(id)), 10), ',')
		}
	}
	rows, err := l.db.QueryContext(context.Background(), string(statement[:len(statement)-1])+`) ORDER BY id`)
	if err != nil {
		return damaged(err)
	}
	defer rows.Close()
	var p page
	for len(ids) > 0 && rows.Next() {
		var row int
		var head, body ownedBytes
		if rows.Scan(&row, &head, &body) != nil || row != rowOf(ids[0]) || p.reset(row, head) != nil {
			return ErrDamaged
		}
		if p.body, err = unseal(body, row); err != nil {
			return err
		}
		for id := l.first + FileID((row-1)*filesPerPage); len(ids) > 0 && rowOf(ids[0]) == row && p.next(); id++ {
			if id == ids[0] {
				visit(l.file(&p))
				ids = ids[1:]
			}
		}
	}
	if len(ids) > 0 {
		return damaged(rows.Err())
	}
	return nil
}
