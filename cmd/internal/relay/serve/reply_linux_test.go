package serve

import (
	"testing"

	"golang.org/x/sys/unix"

	"litscope/cmd/internal/relay"
)

func TestNoStatusFollowsOutputThatWasLost(t *testing.T) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer unix.Close(ends[1])
	_ = unix.SetsockoptInt(ends[0], unix.SOL_SOCKET, unix.SO_SNDBUF, 1) // too small for the output
	r := &reply{socket: ends[0], message: make([]byte, relay.MaxMessage), pipe: -1}
	r.errors.WriteString("a warning")
	r.finish(0)
	unix.Close(ends[0])
	message := make([]byte, relay.MaxMessage)
	length, _ := unix.Read(ends[1], message)
	if length > 0 && relay.Part(message[0]) != relay.Output {
		t.Errorf("the caller got only %q", message[:length])
	}
}
