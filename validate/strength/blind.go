package strength

import (
	"slices"

	"litscope/filecheck"
	"litscope/internal/source"
)

// findBlind runs each block on the untouched text, in order, since one may use what another has captured.
func (j *judge) findBlind() error {
	if j.before == nil || len(j.blocks) == 0 {
		return nil
	}
	apart := filecheck.NewApart(j.ctx, j.File, j.Untouched)
	whole := source.Span{End: len(apart.Input.Text)}
	if j.blocks[0].label < 0 {
		j.setBlind(j.blocks[0], apart.Holds(0, len(j.File.Directives), whole))
		return apart.Err()
	}
	places := j.placeLabels(apart)
	apart.Holds(0, j.blocks[0].label, source.Span{End: places[0].opens})
	for i, b := range j.blocks {
		b.Sees = true
		if places[i].found {
			region := source.Span{Start: places[i].end, End: max(places[i+1].opens, places[i].end)}
			j.setBlind(b, apart.Holds(b.from, b.to, region))
		}
	}
	return apart.Err()
}

func (j *judge) setBlind(b *block, holds bool) {
	b.Sees = !holds
	b.Blind = holds && slices.ContainsFunc(j.changesIn(b), (*line).touched)
	if b.Blind {
		j.judgeIntent(b)
	}
}

// A place is where a label stands in the untouched text, or would if the passes had not made its words.
type place struct {
	opens, end int
	found      bool
}

// placeLabels returns a place for each block, and one for the end of the text. A label that names
// a function is sought only in that function, so that one which is missing can't carry off the rest.
func (j *judge) placeLabels(apart *filecheck.Apart) []place {
	lines, size := source.NewLines(apart.Input.Text), len(apart.Input.Text)
	places, limits := make([]place, len(j.blocks)+1), make([]int, len(j.blocks)+1)
	twins := make([]*function, len(j.blocks))
	limits[len(j.blocks)] = size
	for i, b := range slices.Backward(j.blocks) {
		limits[i] = limits[i+1]
		f := j.output.functionAt(b.first)
		if f != j.output.rest && f.twin != nil {
			twins[i] = f.twin
			limits[i] = lines.Span(f.twin.last).End
		}
	}
	at := 0
	for i, b := range j.blocks {
		region := source.Span{Start: at, End: max(limits[i], at)}
		places[i].opens = -1
		if twins[i] != nil {
			region.Start = min(max(at, lines.Span(twins[i].first).Start), region.End)
			places[i].opens = region.Start
		} else if j.output.functionAt(b.first) != j.output.rest {
			continue // the passes made this function
		}
		label, found := apart.Label(b.label, region)
		if found {
			places[i], at = place{label.Start, label.End, true}, label.End
		}
	}
	places[len(j.blocks)].opens = size
	for i := len(j.blocks) - 1; i >= 0; i-- {
		if places[i].opens < 0 {
			places[i].opens = places[i+1].opens
		}
	}
	return places
}
