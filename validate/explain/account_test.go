package explain

import (
	"testing"

	"litscope/store/results"
)

func TestEveryFailureHasAGroup(t *testing.T) {
	for _, stop := range []results.Cause{
		results.CheckFailed, results.CommandFailed, results.Crashed, results.TimedOut, results.MissingTool,
		results.UnknownSubstitution, results.BadScript, results.GaveUp, results.Features,
	} {
		account := NewAccount("a", &results.Result{Status: results.Unresolved, Failure: &results.Failure{Cause: stop}})
		if account.Cause.Kind == "" {
			t.Errorf("%s has none", stop)
		}
	}
}
