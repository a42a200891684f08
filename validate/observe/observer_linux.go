//go:build amd64 || arm64

package observe

import (
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// An Observer starts processes, and reports on them and on all that they start.
//
// A filter holds for the thread that installs it and for that thread's children. So each
// observer keeps one thread to start commands from, and no program has to run before them.
type Observer struct {
	listener listener
	thread   int
	work     chan func() // for that thread

	mutex   sync.Mutex
	handler Handler // nil while it is idle
}

// shared lasts as long as the process, since a filter can't be taken off and a tool dies with the thread that started it.
var shared struct {
	probe   sync.Once
	ownCall uint64 // see filter; 0 if the system forbids observing

	mutex sync.Mutex
	idle  []*Observer
}

// Available reports whether processes can be observed here.
func Available() bool {
	if os.Getenv("LITSCOPE_OBSERVE") == "off" {
		return false
	}
	shared.probe.Do(func() { shared.ownCall = probe() })
	return shared.ownCall != 0
}

// probe observes one system call of a thread that it then ends, and returns the address that the call came from.
func probe() (address uint64) {
	installed, called := make(chan listener), make(chan error)
	go func() {
		runtime.LockOSThread() // for good, so that the thread ends with this goroutine
		l := install(filter(0))
		installed <- l
		if l >= 0 {
			called <- unix.Access("/", unix.F_OK)
		}
	}()
	l := <-installed
	if l < 0 {
		return 0
	}
	var n notification
	worked := l.receive(&n) == nil && l.proceed(&n) == nil
	unix.Close(int(l))
	if <-called != nil || !worked {
		return 0
	}
	return n.address
}

// Attach returns an observer that reports to a handler until it is released, or nil if there can be none.
func Attach(handler Handler) *Observer {
	if !Available() {
		return nil
	}
	o := takeIdle()
	if o == nil {
		o = newObserver()
	}
	if o != nil {
		o.setHandler(handler)
	}
	return o
}

func takeIdle() *Observer {
	shared.mutex.Lock()
	defer shared.mutex.Unlock()
	if len(shared.idle) == 0 {
		return nil
	}
	last := len(shared.idle) - 1
	o := shared.idle[last]
	shared.idle = shared.idle[:last]
	return o
}

func newObserver() *Observer {
	o := &Observer{work: make(chan func())}
	installed := make(chan struct{})
	go func() {
		runtime.LockOSThread()
		o.listener, o.thread = install(filter(shared.ownCall)), unix.Gettid()
		close(installed)
		for o.listener >= 0 {
			do := <-o.work
			do()
		}
	}()
	<-installed
	if o.listener < 0 {
		return nil
	}
	go o.serve()
	return o
}

func (o *Observer) setHandler(handler Handler) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.handler = handler
}

// Start starts a command. The handler is not told of the command's own program and working folder.
func (o *Observer) Start(command *exec.Cmd) error {
	started := make(chan error)
	o.work <- func() { started <- command.Start() }
	return <-started
}

// CatchUp waits until the handler has heard of every interruption, since a process does not wait
// for that as it does for a call. The caller has ended the processes.
func (o *Observer) CatchUp() {
	const patience = 2 * time.Second
	for start := time.Now(); time.Since(start) < patience && o.listener.isBusy(); {
		time.Sleep(100 * time.Microsecond)
	}
}

// Release ends the reports. The caller has ended the processes.
func (o *Observer) Release() {
	o.setHandler(nil)
	shared.mutex.Lock()
	defer shared.mutex.Unlock()
	shared.idle = append(shared.idle, o)
}

func (o *Observer) serve() {
	call := &heldCall{listener: o.listener, table: calls()}
	call.group = call.processGroup
	for {
		err := o.listener.receive(&call.notification)
		if err == nil && !o.report(call) {
			err = o.listener.proceed(&call.notification)
		}
		if err == unix.ENOENT { // the call waits no more
			o.tell(Handler.Interrupted)
		} else if err != nil {
			o.tell(Handler.Lost)
			unix.Close(int(o.listener)) // the calls then fail, where they would wait for ever
			return
		}
	}
}

func (o *Observer) report(call *heldCall) (answered bool) {
	if int(call.thread) != o.thread {
		o.tell(func(handler Handler) { answered = call.report(handler) })
	}
	return answered
}

func (o *Observer) tell(message func(Handler)) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.handler != nil {
		message(o.handler)
	}
}
