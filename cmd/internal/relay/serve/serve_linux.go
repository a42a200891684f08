package serve

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"litscope/cmd/internal/relay"
)

const (
	patience      = relay.PatienceMillis * time.Millisecond
	callersAtOnce = 4
)

// Start answers the callers at and below a folder until stop is called. Where it can't, callers do their own work.
// After that, wait waits for the answers that are being read, as in a pager, unless ctx ends.
func Start(ctx context.Context, folder string, handle Handler) (stop, wait func()) {
	self, err := describe(os.Getpid())
	if err != nil {
		return func() {}, func() {}
	}
	listener, err := listen(folder)
	if err != nil {
		return func() {}, func() {}
	}
	s := &server{self: self, started: time.Now(), handle: handle, listener: listener}
	var answering sync.WaitGroup
	for range callersAtOnce {
		answering.Go(func() { s.accept(ctx) })
	}
	return s.closeListener, func() {
		done := make(chan struct{})
		go func() {
			answering.Wait()
			close(done)
		}()
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
}

// listen makes a blocking socket. Package net's poller would wake two more threads for each caller.
func listen(folder string) (socket int, err error) {
	var info syscall.Stat_t
	err = syscall.Stat(folder, &info)
	if err != nil {
		return 0, err
	}
	socket, err = unix.Socket(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	err = unix.Bind(socket, &unix.SockaddrUnix{Name: relay.Address(&info)})
	if err == nil {
		err = unix.Listen(socket, unix.SOMAXCONN)
	}
	if err != nil {
		unix.Close(socket)
	}
	return socket, err
}

type server struct {
	self    process
	started time.Time
	handle  Handler
	streams atomic.Int32
	builds  sync.Map // whether each executable that has called is of this build

	listener  int
	listening sync.RWMutex // is held to read by those who wait in accept
	closed    atomic.Bool
}

// closeListener frees the address for the next watcher.
func (s *server) closeListener() {
	s.closed.Store(true)
	_ = unix.Shutdown(s.listener, unix.SHUT_RDWR) // this, and not Close, wakes those who wait
	s.listening.Lock()
	defer s.listening.Unlock()
	unix.Close(s.listener)
}

func (s *server) nextCaller() (socket int, err error) {
	s.listening.RLock()
	defer s.listening.RUnlock()
	if s.closed.Load() {
		return 0, os.ErrClosed
	}
	socket, _, err = unix.Accept4(s.listener, unix.SOCK_CLOEXEC)
	return socket, err
}

// accept serves one caller after another on one goroutine, whose stack has then grown already.
func (s *server) accept(ctx context.Context) {
	buffer := make([]byte, relay.MaxMessage)
	for {
		socket, err := s.nextCaller()
		switch {
		case err == nil:
			s.serve(ctx, socket, buffer)
		case s.closed.Load():
			return
		default:
			time.Sleep(10 * time.Millisecond) // out of descriptors, for now
		}
	}
}

// serve closes the connection with no reply to decline.
func (s *server) serve(ctx context.Context, socket int, buffer []byte) {
	defer unix.Close(socket)
	defer func() { _ = recover() }() // the caller meets the same fault, or says that the answer was cut short
	call := s.read(socket, buffer)
	if call == nil {
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	callerLeaves := time.AfterFunc(patience, cancel)
	defer callerLeaves.Stop()
	reply := &reply{socket: socket, message: buffer[:relay.HeaderSize], pipe: -1}
	defer reply.closePipe()
	streams := int32(0)
	defer func() { s.streams.Add(-streams) }()
	reply.mayStart = func() bool {
		streams++
		return s.streams.Add(1) < callersAtOnce && callerLeaves.Stop() // pagers must not hold every goroutine
	}
	call.Stdout, call.Stderr = reply, &reply.errors
	status, answered := s.handle(ctx, call)
	if reply.started() || answered && ctx.Err() == nil {
		reply.finish(status)
	}
}

// read returns nil for a caller that must not get an answer from this process.
func (s *server) read(socket int, request []byte) *Call {
	peer, err := unix.GetsockoptUcred(socket, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil || int(peer.Uid) != os.Geteuid() {
		return nil
	}
	caller, err := describe(int(peer.Pid))
	if err != nil || caller.rights != s.self.rights || !s.isOwnBuild(int(peer.Pid), caller) {
		return nil
	}
	limit := unix.NsecToTimeval(int64(patience))
	err = unix.SetsockoptTimeval(socket, unix.SOL_SOCKET, unix.SO_RCVTIMEO, &limit)
	if err != nil {
		return nil
	}
	length, err := unix.Read(socket, request)
	if err != nil || length < 2 {
		return nil
	}
	return &Call{Program: filepath.Base(caller.program), Args: relay.Split(request[1:length])[1:], Dir: caller.dir, Traits: relay.Trait(request[0])}
}
