package web

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"litscope/cmd/internal/browse"
	"litscope/corpus/symbol"
	"litscope/query"
	"litscope/query/syntax"
)

// openGrokQuery joins q and the fields of OpenGrok's form and API into one query. Each field holds a query of its own.
func openGrokQuery(params url.Values) string {
	fields := [][2]string{{"full", "full"}, {"defs", "defs"}, {"def", "defs"}, {"refs", "refs"}, {"symbol", "refs"}, {"path", "path"}, {"hist", "hist"}, {"type", "type"}}
	types := map[string]string{"cxx": "c++", "plain": "text", "objc": "objective-c"}
	var terms []string
	for _, names := range fields {
		field, value := names[1], strings.TrimSpace(params.Get(names[0]))
		if value == "" {
			continue
		} else if field == "type" {
			value = cmp.Or(types[value], value)
		}
		terms = append(terms, inField(field, value))
	}
	own := strings.TrimSpace(params.Get("q"))
	if own == "" || len(terms) == 0 {
		return own + strings.Join(terms, " ")
	}
	return "(" + own + ") " + strings.Join(terms, " ")
}

// inField puts a query under a field. It needs no brackets if it is one term with no sign and no field of its own.
func inField(field, value string) string {
	short, grouped := field+":"+value, field+":("+value+")"
	asShort, _ := syntax.Parse(short)
	if _, isTerm := asShort.(*syntax.Term); !isTerm {
		return grouped
	}
	asGrouped, err := syntax.Parse(grouped)
	term, isTerm := asGrouped.(*syntax.Term)
	if err != nil || asGrouped.String() == asShort.String() || isTerm && !slices.Contains(query.Fields(), term.Field) {
		return short
	}
	return grouped
}

// apiHit is a line in OpenGrok's API. Line is HTML there, with <b> around each match.
type apiHit struct {
	Line       string `json:"line"`
	LineNumber string `json:"lineNumber"`
	Tag        string `json:"tag"` // the kind of a definition
}

func newAPIHit(line query.Line) apiHit {
	hit := apiHit{Line: string(appendMarked(nil, line.Text, spansOf(line.Hits), "b")), LineNumber: strconv.Itoa(line.Number)}
	for _, found := range line.Hits {
		if found.IsSymbol && found.Role == symbol.Definition {
			hit.Tag = found.Kind.String()
		}
	}
	return hit
}

// apiSearch writes as it goes, since a thousand files can have millions of matching lines.
func (s *server) apiSearch(r *request) (http.HandlerFunc, error) {
	began := time.Now()
	search, _, err := r.search()
	start, badStart := r.whole("start", 0)
	files, badFiles := r.whole("maxresults", 1000)
	lines, badLines := r.whole("maxhitsperfile", 0)
	if err := cmp.Or(err, badStart, badFiles, badLines); err != nil {
		return nil, err
	} else if search.Query == "" {
		return nil, browse.Refusal("give at least one of full, def, symbol, path and type")
	}
	total, err := r.CountFiles(r.ctx, search)
	if err != nil {
		return nil, err
	}
	allowToSend(r.writer, s.Timeout) // it holds its turn meanwhile
	r.writer.Header().Set("Content-Type", "application/json")
	out := bufio.NewWriterSize(r.writer, 32<<10)
	encoder, sent := json.NewEncoder(out), 0
	encoder.SetEscapeHTML(false)
	out.WriteString(`{"results":{`)
	_, err = r.Matches(r.ctx, search, browse.Page{Start: start, Files: files, Lines: cmp.Or(lines, math.MaxInt)}, func(match *browse.Match) error {
		if sent++; sent > 1 {
			out.WriteByte(',')
		}
		hits := make([]apiHit, len(match.Lines))
		for i, line := range match.Lines {
			hits[i] = newAPIHit(line)
		}
		path, _ := json.Marshal("/" + match.Path)
		out.Write(append(path, ':'))
		return encoder.Encode(hits)
	})
	if err != nil && sent == 0 {
		return nil, err
	} else if err != nil {
		panic(http.ErrAbortHandler) // the status may be out, and half a reply must not pass for all of it
	}
	fmt.Fprintf(out, `},"time":%d,"resultCount":%d,"startDocument":%d,"endDocument":%d}`+"\n", time.Since(began).Milliseconds(), total, start, start+sent-1)
	return func(http.ResponseWriter, *http.Request) { out.Flush() }, nil
}
