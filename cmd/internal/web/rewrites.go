package web

import (
	"cmp"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"

	"litscope/cmd/internal/browse"
	"litscope/query/syntax"
)

// The size of the drawing of rewrites: how many lines it has, and in its own units a row and the widest line.
const (
	mostFlows  = 40
	flowRow    = 22
	widestFlow = 12
)

// A flow is a line from a dialect in the left column to one in the right.
type flow struct {
	browse.Lowering
	FromY, ToY, Width int
	Query             string
}

type flowEnd struct {
	Dialect string
	Y       int
}

func (s *server) rewrites(r *request) (http.HandlerFunc, error) {
	lowerings, err := r.Lowerings(r.ctx, r.path, r.params.Get("ops"), mostFlows)
	if err != nil {
		return nil, err
	}
	drawing := struct {
		Folder      string
		Flows       []flow
		Left, Right []flowEnd
		Height      int
	}{Folder: r.path}
	// The left column has the largest first. Each on the right stands near its sources, so that few lines cross.
	size, pull, weight := map[string]float64{}, map[string]float64{}, map[string]float64{}
	for _, l := range lowerings {
		size[l.From] -= float64(l.Ops)
	}
	drawing.Left = column(size)
	for _, l := range lowerings {
		pull[l.To] += float64(l.Ops * heightOf(drawing.Left, l.From))
		weight[l.To] += float64(l.Ops)
	}
	for dialect := range pull {
		pull[dialect] /= weight[dialect]
	}
	drawing.Right = column(pull)
	drawing.Height = flowRow * max(len(drawing.Left), len(drawing.Right))
	for _, l := range lowerings {
		width := math.Ceil(widestFlow * math.Sqrt(float64(l.Ops)/float64(lowerings[0].Ops)))
		query := "op:" + syntax.Escape(l.From) + ".* becomes:" + syntax.Escape(l.To) + ".* type:mlir"
		drawing.Flows = append(drawing.Flows, flow{l, heightOf(drawing.Left, l.From), heightOf(drawing.Right, l.To), int(width), query})
	}
	return s.render(http.StatusOK, "rewrites", drawing)
}

// column gives each dialect a row, in the order of their ranks.
func column(ranks map[string]float64) (ends []flowEnd) {
	byRank := func(a, b string) int { return cmp.Or(cmp.Compare(ranks[a], ranks[b]), strings.Compare(a, b)) }
	for row, dialect := range slices.SortedFunc(maps.Keys(ranks), byRank) {
		ends = append(ends, flowEnd{dialect, row*flowRow + flowRow/2})
	}
	return ends
}

func heightOf(ends []flowEnd, dialect string) int {
	return ends[slices.IndexFunc(ends, func(end flowEnd) bool { return end.Dialect == dialect })].Y
}
