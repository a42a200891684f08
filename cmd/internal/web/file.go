package web

import (
	"cmp"
	"html/template"
	"net/http"
	"strings"
	"time"

	"litscope/cmd/internal/browse"
	"litscope/cmd/internal/ide"
	"litscope/corpus"
)

// A page holds all of a file's text, so that the browser's own search finds it. Only its
// first chunks have their symbols and notes; the script asks for others as they come near.
const (
	linesPerChunk = 400 // code.css reckons a chunk's height from this
	richBytes     = 48 << 10
	longFile      = 25  // chunks; the script colours all of a shorter one at once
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

func (s *server) file(r *request, listing *browse.Listing) (http.HandlerFunc, error) {
	view, err := r.fileView()
	if err != nil {
		return nil, err
	}
	file, err := r.File(r.ctx, listing)
	if err == nil {
		err = r.annotate(file, view)
	}
	if err != nil {
		return nil, err
	}
	s.lastShown.Store(newShown(listing, view, file))
	data := struct {
		*browse.File
		Size     int64
		Chunks   []chunk
		Headings []heading
		Limit    int
		Long     bool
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
	data.Long = len(data.Chunks) > longFile
	p := r.page("xref", listing.Path, data)
	p.Folder, p.Within, p.Params = corpus.Parent(listing.Path), view.params.Get("folder"), view.params
	p.Aside = "the outline"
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
			flat = append(flat, heading{shortName(h.Name), file.LineOf(h.Span.Start), nested})
		} else if len(h.Blocks) == 0 && h.Span.Start > 0 {
			flat = append(flat, heading{h.Name, file.LineOf(h.Span.Start), nested})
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

func (s *server) lines(r *request) (http.HandlerFunc, error) {
	file, err := s.shownFile(r, true)
	first, badFirst := r.whole("first", 1)
	if err := cmp.Or(err, badFirst); err != nil {
		return nil, err
	} else if first < 1 || first > file.LineCount() {
		return nil, browse.Refusal("the file has no such line")
	}
	rich, err := s.richLines(r, file, first)
	return send(http.StatusOK, "text/html; charset=utf-8", []byte(rich)), err
}

func (s *server) binding(r *request) (http.HandlerFunc, error) {
	file, err := s.shownFile(r, false)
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

// raw sends a file's bytes as text, whatever its name, so that no browser runs it.
func (s *server) raw(r *request) (http.HandlerFunc, error) {
	file, err := r.Raw(r.ctx, r.path)
	return func(w http.ResponseWriter, asked *http.Request) {
		defer file.Close()
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		w.Header().Set("Content-Security-Policy", policy+"; sandbox")
		http.ServeContent(w, asked, "", time.Time{}, file) // a date, in whole seconds, could let a cache miss an edit
	}, err
}
