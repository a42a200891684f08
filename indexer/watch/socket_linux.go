package watch

import (
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// patience bounds each wait for the other side. A query that runs out of it sweeps.
const patience = 2 * time.Second

// glance is how long a query waits for a reply before it looks whether the watcher has been suspended.
const glance = 10 * time.Millisecond

// viaFolder calls use with a short path to a socket, whose own may pass the limit of 107 bytes.
func viaFolder(folder, name string, use func(path string) error) error {
	fd, err := unix.Open(folder, unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	return use("/proc/self/fd/" + strconv.Itoa(fd) + "/" + name)
}

func sameUser(fd int) bool {
	peer, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	return err == nil && int(peer.Uid) == os.Geteuid()
}

// peerIsSuspended reports whether a signal or a debugger has stopped the process at the other end.
func peerIsSuspended(fd int) bool {
	peer, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return false
	}
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(int(peer.Pid)) + "/stat") // "PID (NAME) STATE ..."
	state := stat[bytes.LastIndexByte(stat, ')')+1:]
	return bytes.HasPrefix(state, []byte(" T")) || bytes.HasPrefix(state, []byte(" t"))
}

// A Call is a request that awaits its reply.
type Call struct{ fd int }

// Send passes a request to the listener on a socket in folder. Every query
// starts with it, so it makes blocking calls and wakes no poller thread.
func Send(folder, name, request string) (*Call, error) {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	limit := unix.NsecToTimeval(int64(glance)) // only a full backlog makes sending wait
	err = errors.Join(
		unix.SetsockoptTimeval(fd, unix.SOL_SOCKET, unix.SO_SNDTIMEO, &limit),
		unix.SetsockoptTimeval(fd, unix.SOL_SOCKET, unix.SO_RCVTIMEO, &limit),
		viaFolder(folder, name, func(path string) error { return unix.Connect(fd, &unix.SockaddrUnix{Name: path}) }))
	if err == nil && !sameUser(fd) {
		err = errors.New("the socket belongs to another user")
	}
	if err == nil {
		err = errors.Join(unix.Send(fd, []byte(request), unix.MSG_NOSIGNAL), unix.Shutdown(fd, unix.SHUT_WR))
	}
	if err != nil {
		unix.Close(fd)
		return nil, err
	}
	return &Call{fd}, nil
}

// Reply returns as much of the reply as came in time, and ends the call.
func (c *Call) Reply() (reply []byte) {
	defer unix.Close(c.fd)
	var buffer [4096]byte
	for deadline := time.Now().Add(patience); ; {
		n, err := unix.Read(c.fd, buffer[:])
		reply = append(reply, buffer[:max(n, 0)]...)
		worthWaiting := err == unix.EAGAIN && time.Now().Before(deadline) && !peerIsSuspended(c.fd)
		if n <= 0 && err != unix.EINTR && !worthWaiting {
			return reply
		}
	}
}

// A Listener takes requests from this user's processes.
type Listener struct {
	socket *net.UnixListener
	path   string
	self   os.FileInfo
}

// Listen replaces any socket of that name in folder.
func Listen(folder, name string) (*Listener, error) {
	l := &Listener{path: filepath.Join(folder, name)}
	os.Remove(l.path)
	err := viaFolder(folder, name, func(path string) (err error) {
		l.socket, err = net.ListenUnix("unix", &net.UnixAddr{Name: path})
		return err
	})
	if err != nil {
		return nil, err
	}
	l.socket.SetUnlinkOnClose(false)
	if err = os.Chmod(l.path, 0o600); err == nil {
		l.self, err = os.Stat(l.path)
	}
	if err != nil {
		l.socket.Close()
		return nil, err
	}
	return l, nil
}

// Reachable reports whether the socket is still in its place.
func (l *Listener) Reachable() bool {
	now, err := os.Stat(l.path)
	return err == nil && os.SameFile(now, l.self)
}

// Close removes the socket and ends Serve.
func (l *Listener) Close() {
	if l.Reachable() {
		os.Remove(l.path)
	}
	l.socket.Close()
}

// Serve answers requests, several at once, until Close.
func (l *Listener) Serve(answer func(request string) []byte) {
	var calls sync.WaitGroup
	defer calls.Wait()
	for {
		conn, err := l.socket.AcceptUnix()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			time.Sleep(10 * time.Millisecond) // out of descriptors, for now
			continue
		}
		calls.Go(func() { serve(conn, answer) })
	}
}

// serve drops a failed call: the caller then sweeps.
func serve(conn *net.UnixConn, answer func(request string) []byte) {
	defer conn.Close()
	trusted := false
	raw, err := conn.SyscallConn()
	if err != nil || raw.Control(func(fd uintptr) { trusted = sameUser(int(fd)) }) != nil || !trusted ||
		conn.SetDeadline(time.Now().Add(patience)) != nil {
		return
	}
	if request, err := io.ReadAll(io.LimitReader(conn, 64<<10)); err == nil {
		_, _ = conn.Write(answer(string(request)))
	}
}
