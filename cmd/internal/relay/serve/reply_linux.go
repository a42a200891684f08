package serve

import (
	"bytes"
	"errors"
	"slices"

	"golang.org/x/sys/unix"

	"litscope/cmd/internal/relay"
)

// A reply holds a short output back, so that the call can still be declined. A long one goes through a pipe as it comes.
type reply struct {
	socket  int
	message []byte // a header, and the output so far
	errors  bytes.Buffer
	pipe    int // negative until the reply has started
	// mayStart says whether this reply can wait for its reader, for however long.
	mayStart func() bool
}

var errDeclined = errors.New("the caller must print this output itself")

func (r *reply) started() bool { return r.pipe >= 0 }

// Write takes standard output.
func (r *reply) Write(text []byte) (int, error) {
	if r.started() {
		return len(text), r.stream(text)
	}
	if len(r.message)+len(text) <= relay.MaxMessage {
		r.message = append(r.message, text...)
		return len(text), nil
	}
	err := r.start()
	if err != nil {
		return 0, err
	}
	return r.Write(text)
}

func (r *reply) start() error {
	var ends [2]int
	if !r.mayStart() || unix.Pipe2(ends[:], unix.O_CLOEXEC) != nil {
		return errDeclined
	}
	relay.Widen(ends[1])
	err := unix.Sendmsg(r.socket, []byte{byte(relay.Pipe), relay.More}, unix.UnixRights(ends[0]), nil, unix.MSG_NOSIGNAL)
	unix.Close(ends[0])
	if err != nil {
		unix.Close(ends[1])
		return err
	}
	r.pipe = ends[1]
	held := r.message[relay.HeaderSize:]
	r.message = r.message[:relay.HeaderSize]
	return r.stream(held)
}

func (r *reply) stream(text []byte) error {
	for len(text) > 0 {
		length, err := unix.Write(r.pipe, text)
		if err != nil && err != unix.EINTR {
			return err
		}
		text = text[max(length, 0):]
	}
	return nil
}

func (r *reply) closePipe() {
	if r.started() {
		unix.Close(r.pipe)
		r.pipe = -1
	}
}

// finish sends what is left, and the status.
func (r *reply) finish(status int) {
	r.closePipe()
	r.message[0] = byte(relay.Output)
	for text := range slices.Chunk(r.errors.Bytes(), relay.MaxMessage-relay.HeaderSize) {
		err := r.send(relay.More)
		if err != nil {
			return // with a status, the caller would take the rest for all of it
		}
		r.message = append(append(r.message[:0], byte(relay.Errors), 0), text...)
	}
	_ = r.send(byte(status)) // the caller has left, or will miss the status
}

func (r *reply) send(status byte) error {
	r.message[1] = status
	for {
		err := unix.Send(r.socket, r.message, unix.MSG_NOSIGNAL)
		if err != unix.EINTR {
			return err
		}
	}
}
