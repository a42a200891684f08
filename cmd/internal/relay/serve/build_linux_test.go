package serve

import (
	"runtime/debug"
	"testing"
	"time"
)

func TestWhichProgramsAreOfOneBuild(t *testing.T) {
	built := func(commit, modified string) source {
		return sourceOf(&debug.BuildInfo{Settings: []debug.BuildSetting{{Key: "vcs.revision", Value: commit}, {Key: "vcs.modified", Value: modified}}})
	}
	for _, c := range []struct {
		a, b  source
		apart time.Duration
		want  bool
	}{
		{built("a", "false"), built("a", "false"), time.Hour, true},
		{built("a", "false"), built("b", "false"), 0, false},
		{built("a", "false"), built("a", "true"), 0, false},
		{built("a", "true"), built("a", "true"), time.Second, true},
		{built("a", "true"), built("a", "true"), -time.Hour, false},
		{source{}, source{}, time.Hour, false},
	} {
		if c.a.matches(c.b, c.apart) != c.want {
			t.Errorf("%+v", c)
		}
	}
}
