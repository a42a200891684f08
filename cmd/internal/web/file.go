package web

import (
	"cmp"
	"html/template"
	"net/http"
	"net/url"
	"strings"

	"litscope/corpus"
	"litscope/query/browse"
	"litscope/query/ide"
)

// A page holds all of a file's text, so that the browser's own search finds it. Only its
// first chunks have their symbols and notes; the script asks for others as they come near.
const (
	linesPerChunk = 400 // style.css guesses a chunk's height from this
	richBytes     = 48 << 10
	maxListed     = 200 // of findings and of a binding's lines
)

type chunk struct {
	First, Last int
	Rich        template.HTML
	Plain       []byte
}

type heading struct {
	Name   string
	Line   int
	Nested bool
}

// annotate adds what the request asks to see in a file, and returns the parameters that say so.
func (r *request) annotate(file *browse.File) (url.Values, error) {
	search, params, err := r.search()
	runLine, badRun := r.whole("run", 0)
	if err = cmp.Or(err, badRun); err == nil && search.Query != "" {
		err = r.Mark(r.ctx, file, search)
	}
	if err != nil {
		return nil, err
	}
	if runLine != 0 {
		params.Set("run", r.params.Get("run"))
	}
	return params, r.Annotate(r.ctx, file, runLine)
}

func (s *server) file(r *request, listing *browse.Listing) (http.HandlerFunc, error) {
	file, err := r.File(r.ctx, listing)
	if err != nil {
		return nil, err
	}
	params, err := r.annotate(file)
	if err != nil {
		return nil, err
	}
	data := struct {
		*browse.File
		Size     int64
		Chunks   []chunk
		Headings []heading
		Limit    int
	}{File: file, Size: listing.Files[0].Size, Headings: headings(file, file.Outline(), false), Limit: maxListed}
	for first, budget := 1, richBytes; first <= file.LineCount(); first += linesPerChunk {
		c := chunk{First: first, Last: lastOfChunk(file, first)}
		if c.Plain = file.Text(c.First, c.Last); budget > 0 {
			if c.Rich, err = s.richLines(r, file, first); err != nil {
				return nil, err
			}
		}
		data.Chunks, budget = append(data.Chunks, c), budget-len(c.Plain)-linesPerChunk
	}
	p := r.page("xref", listing.Path, data)
	p.Folder, p.Within, p.Params = corpus.Parent(listing.Path), params.Get("folder"), params
	return s.render(http.StatusOK, "file", p)
}

func lastOfChunk(file *browse.File, first int) int {
	return min(first+linesPerChunk-1, file.LineCount())
}

// headings flattens an outline. A section with blocks gives way to them, as its number says little.
func headings(file *browse.File, outline []ide.Heading, nested bool) (flat []heading) {
	for _, h := range outline {
		isPart := file.Test.Sections[file.Test.SectionAt(h.Span.Start)].Part != ""
		if !h.IsSection || isPart {
			flat = append(flat, heading{shortName(h.Name), file.LineOf(h.Selection.Start), nested})
		} else if len(h.Blocks) == 0 {
			flat = append(flat, heading{cmp.Or(h.Detail, h.Name), file.LineOf(h.Selection.Start), nested})
		}
		flat = append(flat, headings(file, h.Blocks, isPart)...)
	}
	return flat
}

// shortName cuts a label such as "func.func @tile(%a" down to its function.
func shortName(label string) string {
	if at := strings.IndexByte(label, '@'); at >= 0 {
		label, _, _ = strings.Cut(label[at:], "(")
	}
	return label
}

// shownFile reads the file that a page shows, unless it has changed since.
func (r *request) shownFile() (*browse.File, error) {
	listing, err := r.List(r.ctx, r.path)
	if err != nil {
		return nil, err
	}
	file, err := r.File(r.ctx, listing)
	if err == nil && file.Version != r.params.Get("version") {
		return nil, refusal{http.StatusConflict, "the file has changed; load the page again"}
	}
	return file, err
}

func (s *server) lines(r *request) (http.HandlerFunc, error) {
	file, err := r.shownFile()
	first, badFirst := r.whole("first", 1)
	if err := cmp.Or(err, badFirst); err != nil {
		return nil, err
	} else if first < 1 || first > file.LineCount() {
		return nil, browse.Refusal("the file has no such line")
	}
	if _, err := r.annotate(file); err != nil {
		return nil, err
	}
	rich, err := s.richLines(r, file, first)
	return send(http.StatusOK, "text/html; charset=utf-8", []byte(rich)), err
}

func (s *server) binding(r *request) (http.HandlerFunc, error) {
	file, err := r.shownFile()
	number, badNumber := r.whole("symbol", 0)
	if err := cmp.Or(err, badNumber); err != nil {
		return nil, err
	}
	binding, err := file.Binding(number)
	if err != nil {
		return nil, err
	}
	return s.render(http.StatusOK, "binding", struct {
		*browse.Binding
		Limit int
	}{binding, maxListed})
}
