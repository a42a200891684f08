package findings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"litscope/cmd/internal/render"
	"litscope/corpus/harness"
)

// Doubts counts the tests that an audit could judge only in part. It is safe for concurrent use.
type Doubts struct {
	mutex  sync.Mutex
	tests  int
	causes map[harness.Cause]doubted
}

type doubted struct {
	tests int
	first string // the least of their paths
}

// Add counts a test, once under each of its causes.
func (d *Doubts) Add(path string, doubts []harness.Doubt) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.causes == nil {
		d.causes = map[harness.Cause]doubted{}
	}
	d.tests++
	counted := map[harness.Cause]bool{}
	for _, doubt := range doubts {
		if counted[doubt.Cause] {
			continue
		}
		counted[doubt.Cause] = true
		before := d.causes[doubt.Cause]
		d.causes[doubt.Cause] = doubted{before.tests + 1, min(cmp.Or(before.first, path), path)}
	}
}

// Summary says how many there were and why, as lines of text. It is empty if there were none.
func (d *Doubts) Summary(style render.Style) string {
	if d.tests == 0 {
		return ""
	}
	text := fmt.Sprintf("Judged only in part: %s. 'litscope status FILE' says what is unknown.\n", render.Count(d.tests, "test"))
	for _, cause := range slices.Sorted(maps.Keys(d.causes)) {
		text += fmt.Sprintf("%6d where %s, as in %s\n", d.causes[cause].tests, cause.Reason(), style.Text(d.causes[cause].first))
	}
	return text
}
