package mcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// The sizes, in bytes, that keep a reply small.
const (
	pageSize     = 3000
	longestText  = 400
	longestNotes = 1000
	longestList  = 3 // items
)

// A row is one object of a command's JSON.
type row = map[string]any

// A Reply is one page of results.
type Reply struct {
	OK      bool           `json:"ok" jsonschema:"false for no match, a finding or a failing test"`
	Total   int            `json:"total" jsonschema:"results on all pages"`
	Counts  map[string]int `json:"counts,omitempty"`
	Notes   string         `json:"notes,omitempty"`
	Results []row          `json:"results,omitempty"`
	Cursor  string         `json:"cursor,omitempty" jsonschema:"set if there is another page"`
}

// results are all that one call found.
type results struct {
	rows   []row
	counts map[string]int
	ok     bool
	cut    bool // there were more than mostRows
	notes  string
}

func (r *results) count(what string, more int) {
	if r.counts == nil {
		r.counts = map[string]int{}
	}
	r.counts[what] += more
}

// add shortens an object, and gives its diff rows of its own.
func (r *results) add(object row) {
	diff, _ := object["diff"].(string)
	delete(object, "diff")
	shorten(object)
	r.addWhole(object)
	r.addDiff(diff)
}

func (r *results) addWhole(object row) {
	r.cut = r.cut || len(r.rows) == mostRows
	if !r.cut {
		r.rows = append(r.rows, object)
	}
}

// addDiff cuts a diff between its hunks, into patches that each apply by themselves.
func (r *results) addDiff(diff string) {
	var header, patch string
	flush := func() {
		if patch != "" {
			r.addWhole(row{"type": "diff", "diff": header + patch})
		}
		patch = ""
	}
	lines := slices.Collect(strings.Lines(diff))
	for i := 0; i < len(lines); i++ {
		if opensFile(lines[i:]) {
			flush()
			header, i = lines[i]+lines[i+1], i+2
		}
		if strings.HasPrefix(lines[i], "@@") && len(patch) > pageSize/2 {
			flush()
		}
		patch += lines[i]
	}
	flush()
}

// opensFile looks at three lines, since a removed line can start with dashes too.
func opensFile(lines []string) bool {
	if len(lines) < 3 {
		return false
	}
	return strings.HasPrefix(lines[0], "--- a/") && strings.HasPrefix(lines[1], "+++ b/") && strings.HasPrefix(lines[2], "@@")
}

// shorten cuts long texts and lists, and says that it did.
func shorten(object row) {
	omitted := row{}
	for key, value := range object {
		switch value := value.(type) {
		case string:
			object[key] = clip(value, longestText)
		case row:
			shorten(value)
		case []any:
			if len(value) > longestList {
				omitted[key+"_omitted"], value = len(value)-longestList, value[:longestList]
			}
			for _, item := range value {
				inner, _ := item.(row)
				shorten(inner)
			}
			object[key] = value
		}
	}
	for key, count := range omitted {
		object[key] = count
	}
}

func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return fmt.Sprintf("%s… [%d more bytes]", strings.ToValidUTF8(text[:most], ""), len(text)-most)
}

// A pager keeps the results of the last few calls, so that a later page runs nothing again.
type pager struct {
	mutex  sync.Mutex
	latest int
	kept   [8]*results
}

func (p *pager) first(found *results) Reply {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	reply := page(found, p.latest+1, 0)
	if reply.Cursor != "" {
		p.latest++
		p.kept[p.latest%len(p.kept)] = found
	}
	reply.Counts, reply.Notes = found.counts, found.notes
	if found.cut {
		reply.Notes = fmt.Sprintf("These are only the first %d results; narrow the request. %s", mostRows, found.notes)
	}
	return reply
}

func (p *pager) next(cursor string) (Reply, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	var call, start int
	_, err := fmt.Sscanf(cursor, "%d:%d", &call, &start)
	if err != nil || call < 1 || call > p.latest || call <= p.latest-len(p.kept) || start < 0 || start > len(p.kept[call%len(p.kept)].rows) {
		return Reply{}, errors.New("that cursor is unknown or too old; make the first call again")
	}
	return page(p.kept[call%len(p.kept)], call, start), nil
}

func page(found *results, call, start int) Reply {
	end, size := start, 0
	for ; end < len(found.rows); end++ {
		encoded, _ := json.Marshal(found.rows[end])            // it came from JSON
		if size+len(encoded) > pageSize && size > pageSize/8 { // a long diff stays with the short row that names its test
			break
		}
		size += len(encoded)
	}
	reply := Reply{OK: found.ok, Total: len(found.rows), Results: found.rows[start:end]}
	if end < len(found.rows) {
		reply.Cursor = fmt.Sprintf("%d:%d", call, end)
	}
	return reply
}
