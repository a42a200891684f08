package relay

import (
	"syscall"
	"unsafe"
)

// failed is the exit status for an error.
const failed = 2

// printReply is not answered if no reply starts in time, and has then printed nothing.
func printReply(socket int, watcher int32) (status int, answered bool) {
	for waited := 0; ; {
		length, pipe, err := receive(socket)
		if err == syscall.EAGAIN {
			waited += glanceMillis
		}
		worthWaiting := err == syscall.EAGAIN && (answered || waited < PatienceMillis) && !isSuspended(watcher)
		if err == syscall.EINTR || worthWaiting {
			continue
		}
		if length < HeaderSize && !answered {
			return 0, false
		}
		if err == syscall.EAGAIN {
			return complain(errSuspended.Error()), true
		}
		if length < HeaderSize {
			return complain("the watcher ended in the middle of its answer; ask again"), true
		}
		answered = true
		part, last, text := Part(message[0]), message[1], message[HeaderSize:length]
		switch part {
		case Output:
			err = writeAll(syscall.Stdout, text)
		case Errors:
			_ = writeAll(syscall.Stderr, text) // there is nowhere left to complain
		case Pipe:
			err = drain(pipe, watcher)
		}
		switch {
		case err == syscall.EPIPE:
			return 0, true
		case err == errSuspended:
			return complain(err.Error()), true
		case err != nil:
			return complain("write /dev/stdout: " + err.Error()), true
		case last != More:
			return int(last), true
		}
	}
}

func complain(text string) (status int) {
	_ = writeAll(syscall.Stderr, []byte("litscope: "+text+"\n"))
	return failed
}

// receive reads into message. file is the one that came with it, or -1.
func receive(socket int) (length, file int, err error) {
	control := make([]byte, syscall.CmsgSpace(4))
	length, controlLength, _, _, err := syscall.Recvmsg(socket, message[:], control, 0)
	if err != nil || controlLength == 0 {
		return length, -1, err
	}
	return length, int(*(*int32)(unsafe.Pointer(&control[syscall.CmsgLen(0)]))), nil
}

// drain moves all of a pipe to standard output, with no copy where that is a pipe too.
func drain(pipe int, watcher int32) error {
	var output syscall.Stat_t
	isPipe := syscall.Fstat(syscall.Stdout, &output) == nil && output.Mode&syscall.S_IFMT == syscall.S_IFIFO
	Widen(syscall.Stdout)
	for isPipe && awaitText(pipe, watcher) {
		moved, err := syscall.Splice(pipe, nil, syscall.Stdout, nil, widePipe, 0)
		if err != nil {
			break // plain writes can wait, or say what is wrong
		}
		if moved == 0 {
			return nil
		}
	}
	for awaitText(pipe, watcher) {
		length, err := syscall.Read(pipe, message[:])
		if err == syscall.EINTR {
			continue
		}
		if length <= 0 {
			return err
		}
		err = writeAll(syscall.Stdout, message[:length])
		if err != nil {
			return err
		}
	}
	return errSuspended
}

const widePipe = 1 << 20

// Widen lets a pipe hold a megabyte, which saves a switch to the reader for every 64 KB. It leaves any other file alone.
func Widen(file int) {
	_, _, _ = syscall.RawSyscall(syscall.SYS_FCNTL, uintptr(file), syscall.F_SETPIPE_SZ, widePipe)
}

func writeAll(stream int, text []byte) error {
	for len(text) > 0 {
		length, err := syscall.Write(stream, text)
		switch err {
		case nil:
			text = text[length:]
		case syscall.EAGAIN: // somebody made the stream non-blocking
			_ = syscall.Nanosleep(&syscall.Timespec{Nsec: 1e6}, nil)
		case syscall.EINTR:
		default:
			return err
		}
	}
	return nil
}
