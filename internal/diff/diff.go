// Package diff finds where two lists of lines or words differ.
package diff

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"litscope/internal/source"
)

// A Hunk is some elements of the old list, and those that stand for them in the new. Its spans count elements.
type Hunk struct{ Old, New source.Span }

// Lines splits a text into lines, each with its line end.
func Lines(text []byte) []string {
	return slices.AppendSeq(make([]string, 0, bytes.Count(text, []byte{'\n'})+1), strings.Lines(string(text)))
}

// Hunks returns the differences in order. The library's search gives up after about a hundred, so
// the lists are first cut at the elements that occur once in each.
func Hunks(old, now []string) []Hunk {
	d := differ{old: old, now: now}
	d.compare(Hunk{source.Span{End: len(old)}, source.Span{End: len(now)}}, 0)
	return d.hunks
}

type differ struct {
	old, now []string
	hunks    []Hunk
}

func (d *differ) compare(h Hunk, depth int) {
	const deepest, small = 6, 40
	for h.Old.Len() > 0 && h.New.Len() > 0 && d.old[h.Old.Start] == d.now[h.New.Start] {
		h.Old.Start, h.New.Start = h.Old.Start+1, h.New.Start+1
	}
	for h.Old.Len() > 0 && h.New.Len() > 0 && d.old[h.Old.End-1] == d.now[h.New.End-1] {
		h.Old.End, h.New.End = h.Old.End-1, h.New.End-1
	}
	if h.Old.Len() == 0 && h.New.Len() == 0 {
		return
	}
	var anchors []pair
	if depth < deepest && h.Old.Len()+h.New.Len() > small {
		anchors = longestRise(d.uniquePairs(h))
	}
	if len(anchors) == 0 {
		d.search(h)
		return
	}
	for _, anchor := range anchors {
		d.compare(Hunk{source.Span{Start: h.Old.Start, End: anchor.old}, source.Span{Start: h.New.Start, End: anchor.now}}, depth+1)
		h.Old.Start, h.New.Start = anchor.old+1, anchor.now+1
	}
	d.compare(h, depth+1)
}

func (d *differ) search(h Hunk) {
	for _, found := range lcs.DiffLines(d.old[h.Old.Start:h.Old.End], d.now[h.New.Start:h.New.End]) {
		d.hunks = append(d.hunks, Hunk{
			Old: source.Span{Start: h.Old.Start + found.Start, End: h.Old.Start + found.End},
			New: source.Span{Start: h.New.Start + found.ReplStart, End: h.New.Start + found.ReplEnd},
		})
	}
}

// A pair is the places of one element in both lists.
type pair struct{ old, now int }

// uniquePairs are in the order of the old list.
func (d *differ) uniquePairs(h Hunk) (pairs []pair) {
	inOld, inNew := soleIndexes(d.old, h.Old), soleIndexes(d.now, h.New)
	for i := h.Old.Start; i < h.Old.End; i++ {
		j, found := inNew[d.old[i]]
		if found && j >= 0 && inOld[d.old[i]] >= 0 {
			pairs = append(pairs, pair{i, j})
		}
	}
	return pairs
}

// soleIndexes has -1 for an element that occurs more than once.
func soleIndexes(list []string, within source.Span) map[string]int {
	indexes := make(map[string]int, within.Len())
	for i := within.Start; i < within.End; i++ {
		_, seen := indexes[list[i]]
		indexes[list[i]] = i
		if seen {
			indexes[list[i]] = -1
		}
	}
	return indexes
}

// longestRise returns the most pairs that are in order in the new list too.
func longestRise(pairs []pair) []pair {
	var ends []int // for each length, the pair that ends such a rise soonest
	before := make([]int, len(pairs))
	for i, p := range pairs {
		length := sort.Search(len(ends), func(k int) bool { return pairs[ends[k]].now > p.now })
		if length > 0 {
			before[i] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, i)
		}
		ends[length] = i
	}
	rise := make([]pair, len(ends))
	for k := len(ends) - 1; k >= 0; k-- {
		rise[k] = pairs[ends[k]]
		if k > 0 {
			ends[k-1] = before[ends[k]]
		}
	}
	return rise
}

// Edits returns the edits of whole lines that turn one text into another.
func Edits(old, now []byte) (edits []source.Edit) {
	before, after := Lines(old), Lines(now)
	starts := make([]int, len(before)+1)
	for i, line := range before {
		starts[i+1] = starts[i] + len(line)
	}
	for _, h := range Hunks(before, after) {
		span := source.Span{Start: starts[h.Old.Start], End: starts[h.Old.End]}
		edits = append(edits, source.Edit{Span: span, Text: strings.Join(after[h.New.Start:h.New.End], "")})
	}
	return edits
}

// LineBefore returns where a line of a new text was in the old.
func LineBefore(old, now []byte, line int) int {
	for _, h := range slices.Backward(Hunks(Lines(old), Lines(now))) {
		if line > h.New.End {
			return h.Old.End + line - h.New.End
		}
		if line > h.New.Start {
			return min(h.Old.Start+line-h.New.Start, max(h.Old.End, 1))
		}
	}
	return line
}
