package changes

import (
	"strings"

	"litscope/cmd/internal/render"
	"litscope/validate/update"
)

type testObject struct {
	Type    string         `json:"type"`
	Path    string         `json:"path"`
	Status  update.Status  `json:"status"`
	Saved   bool           `json:"saved"`
	Unsaved string         `json:"unsaved,omitempty"`
	Script  string         `json:"script,omitempty"`
	Refusal *refusalObject `json:"refusal,omitempty"`
	Edits   []editObject   `json:"edits,omitempty"`
	Diff    string         `json:"diff,omitempty"`
}

type refusalObject struct {
	Reason    string `json:"reason"`
	Path      string `json:"path"`
	Line      int    `json:"line,omitempty"`
	Message   string `json:"message"`
	Forceable bool   `json:"forceable"`
}

type editObject struct {
	Path    string   `json:"path"`
	Line    int      `json:"line"`
	Old     string   `json:"old,omitempty"`
	New     string   `json:"new,omitempty"`
	Groups  []string `json:"groups"`
	Unusual bool     `json:"unusual"`
}

type groupObject struct {
	Type  string `json:"type"`
	Title string `json:"title"`
	Lines int    `json:"lines"`
	Files int    `json:"files"`
}

type summaryObject struct {
	Type string `json:"type"`
	totals
}

// JSON prints an object for each test, then one for each group, then the totals.
func (p *Printer) JSON(decisions []*Decision) {
	review := update.NewReview(taken(decisions))
	for _, d := range decisions {
		object := p.testObject(d, review.Edits[d.Proposal])
		for _, path := range d.Tests {
			object.Path = p.Show(path)
			p.object(object)
			object.Edits, object.Diff = nil, "" // tests that share a check file have its edits once
		}
	}
	for _, group := range review.Groups {
		p.object(groupObject{"group", group.Title, len(group.Edits), group.Files})
	}
	p.object(summaryObject{"summary", totalsOf(decisions)})
}

func (p *Printer) object(value any) {
	p.line(strings.TrimSuffix(string(p.AppendJSON(nil, value)), "\n"))
}

func (p *Printer) testObject(d *Decision, edits []*update.Edit) testObject {
	object := testObject{Type: "test", Status: d.Status, Saved: d.Saved, Unsaved: d.Unsaved, Script: d.Script}
	r := d.Refusal
	if r != nil {
		object.Refusal = &refusalObject{string(r.Reason), p.Show(r.Path), r.Line, r.Message, r.Forceable()}
	}
	for _, edit := range edits {
		object.Edits = append(object.Edits, editObject{p.Show(edit.Path), edit.Line, edit.Old, edit.New, edit.Titles, edit.Unusual})
	}
	for _, change := range d.Changes {
		object.Diff += unified(render.Style{}, p.Show(change.Path), change.Old, change.New)
	}
	return object
}
