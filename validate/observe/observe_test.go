package observe_test

import (
	"os/exec"
	"runtime"
	"slices"
	"testing"

	"litscope/validate/observe"
)

type log struct {
	executed []string
	other    int
}

func (l *log) Access(access observe.Access) string {
	if access.Op == observe.Execute {
		l.executed = append(l.executed, access.Path)
	}
	return ""
}
func (l *log) Interrupted() {}
func (l *log) NewGroup(int) { l.other++ }
func (l *log) Lost()        { l.other++ }

// With one processor, a call that was held between vfork and exec would never be answered.
func TestAStartNeedsNoAnswer(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var seen log
	observer := observe.Attach(&seen)
	if observer == nil {
		t.Skip("processes can't be observed here")
	}
	command := exec.Command("/bin/sh", "-c", "./bin/sh -c :")
	command.Dir = "/"
	err := observer.Start(command)
	if err == nil {
		err = command.Wait()
	}
	observer.Release()
	if err != nil || !slices.Equal(seen.executed, []string{"/./bin/sh"}) || seen.other > 0 {
		t.Errorf("got %+v, %v", seen, err)
	}
}
