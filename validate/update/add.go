package update

import (
	"context"

	"litscope/store/results"
	"litscope/validate/execute"
)

type neighbours struct{}

func (d *draft) add(context.Context) *Refusal { return nil }

// lacksChecks reports whether no directive has any of a call's prefixes.
func (d *draft) lacksChecks(call *results.Call) bool {
	file := d.files[call.File]
	if file == nil {
		return false
	}
	parsed, err := execute.NewCheckFile(file.Text).Parse(call)
	return err == nil && len(parsed.Directives) == 0 && !parsed.Valid()
}
