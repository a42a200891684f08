package serve

import (
	"bytes"
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"litscope/cmd/internal/relay"
)

const patience = relay.PatienceMillis * time.Millisecond

// Start answers the callers at and below a folder until stop is called. Where it can't, callers do their own work.
func Start(ctx context.Context, folder string, handle Handler) (stop func()) {
	var info syscall.Stat_t
	self, err := describe(os.Getpid())
	if err != nil || syscall.Stat(folder, &info) != nil {
		return func() {}
	}
	listener, err := net.ListenUnix("unixpacket", &net.UnixAddr{Name: relay.Address(&info)})
	if err != nil {
		return func() {}
	}
	s := &server{self: self, started: time.Now(), handle: handle}
	var tasks sync.WaitGroup
	const callersAtOnce = 4
	for range callersAtOnce {
		tasks.Go(func() { s.accept(ctx, listener) })
	}
	return func() {
		listener.Close()
		tasks.Wait()
	}
}

type server struct {
	self    process
	started time.Time
	handle  Handler
}

// accept serves one caller after another on one goroutine, whose stack has then grown already.
func (s *server) accept(ctx context.Context, listener *net.UnixListener) {
	for {
		conn, err := listener.AcceptUnix()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(10 * time.Millisecond) // out of descriptors, for now
			continue
		}
		s.serve(ctx, conn)
	}
}

// serve closes the connection with no reply to decline.
func (s *server) serve(ctx context.Context, conn *net.UnixConn) {
	defer conn.Close()
	defer func() { _ = recover() }() // the caller meets the same fault, and reports it
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	call := s.read(conn)
	if call == nil {
		return
	}
	output, err := unix.MemfdCreate("answer", unix.MFD_CLOEXEC)
	if err != nil {
		return
	}
	defer unix.Close(output)
	reply := bytes.NewBuffer([]byte{0})
	call.Stdout, call.Stderr = &boundedFile{fd: output}, reply
	status, answered := s.handle(ctx, call)
	if answered && ctx.Err() == nil && reply.Len() <= relay.MaxMessage {
		reply.Bytes()[0] = byte(status)
		_, _, _ = conn.WriteMsgUnix(reply.Bytes(), unix.UnixRights(output), nil) // the caller may have left
	}
}

// read returns nil for a caller that must not get an answer from this process.
func (s *server) read(conn *net.UnixConn) *Call {
	var peer *unix.Ucred
	raw, err := conn.SyscallConn()
	if err != nil || raw.Control(func(fd uintptr) { peer, err = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED) }) != nil {
		return nil
	}
	if err != nil || int(peer.Uid) != os.Geteuid() {
		return nil
	}
	caller, err := describe(int(peer.Pid))
	if err != nil || caller.rights != s.self.rights {
		return nil
	}
	// Another build, or one installed since, may give other answers.
	if !shipTogether(caller.program, s.self.program) || caller.installed.After(s.started) {
		return nil
	}
	request := make([]byte, relay.MaxMessage)
	_ = conn.SetDeadline(time.Now().Add(patience)) // it fails only once closed
	length, err := conn.Read(request)
	if err != nil || length < 2 {
		return nil
	}
	return &Call{Program: filepath.Base(caller.program), Args: relay.Split(request[1:length])[1:], Dir: caller.dir, Traits: relay.Trait(request[0])}
}

// shipTogether is false of a copy under another name, such as litscope.old.
func shipTogether(caller, watcher string) bool {
	folder, name := filepath.Split(watcher)
	return filepath.Dir(caller) == filepath.Clean(folder) && (name == "litscope" || name == "refs")
}

// A boundedFile holds an answer in memory.
type boundedFile struct{ fd, size int }

func (f *boundedFile) Write(text []byte) (int, error) {
	const largest = 32 << 20
	f.size += len(text)
	if f.size > largest {
		return 0, unix.EFBIG
	}
	written, err := unix.Write(f.fd, text)
	if err == nil && written < len(text) {
		err = unix.ENOSPC
	}
	return max(written, 0), err
}
