//go:build unix

package execute_test

import (
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"litscope/store/results"
)

// A child of the tool holds a FIFO open, so its end shows as the end of that file.
func TestNoProcessOutlivesItsTest(t *testing.T) {
	for script, want := range map[string]results.Status{
		"RUN: sh -c 'sleep 60 3>%S/fifo & wait' | FileCheck %s\nCHECK: x":        results.Timeout,
		"RUN: sh -c 'sleep 60 3>%S/fifo &' | FileCheck %s\nCHECK: x":             results.Timeout,
		"RUN: sh -c 'exec 3>%S/fifo; sleep 60 >/dev/null 2>&1 &'\nRUN: sleep 60": results.Timeout,
		"RUN: sh -c 'exec 3>%S/fifo; sleep 60 >/dev/null 2>&1 &'":                results.Pass,
	} {
		c := corpusOf(t, "c", "-- a.test --\n"+script)
		if err := syscall.Mkfifo(c.Abs("fifo"), 0o600); err != nil {
			t.Fatal(err)
		}
		ended := make(chan struct{})
		go func() {
			if fifo, err := os.Open(c.Abs("fifo")); err == nil {
				_, _ = io.Copy(io.Discard, fifo)
				fifo.Close()
				close(ended)
			}
		}()
		job := jobOf(c, "a.test")
		if want == results.Timeout {
			job.Timeout = 500 * time.Millisecond
		}
		if got := mustRun(t, job).Status; got != want {
			t.Errorf("%s: got %s", script, got)
		}
		select {
		case <-ended:
		case <-time.After(20 * time.Second):
			t.Errorf("%s: a process lives on", script)
		}
	}
}

func TestFloods(t *testing.T) {
	c := corpusOf(t, "c", `
-- checked.test --
RUN: yes | not FileCheck %s
CHECK: n
-- printed.test --
RUN: sh -c 'echo first; yes | head -c 50000000; echo last; exit 1'
`)
	if result := mustRun(t, jobOf(c, "checked.test")); result.Status != results.Fail || !strings.Contains(result.Failure.Message, "over the limit of 128 MB") {
		t.Errorf("got %+v", result.Failure)
	}
	output := mustRun(t, jobOf(c, "printed.test")).Failure.Output
	if len(output) > 64<<10 || !strings.HasPrefix(output, "first") || !strings.HasSuffix(output, "last\n") {
		t.Errorf("kept %d bytes", len(output))
	}
}
