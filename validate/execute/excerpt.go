package execute

import (
	"io"
	"os"
	"sync"
)

// excerptSize is how much an excerpt keeps of each end of its text.
const excerptSize = 16 << 10

// An excerpt takes any amount of output, and keeps its start and its end.
type excerpt struct {
	mu         sync.Mutex
	head, tail []byte
	cut        bool
}

func (e *excerpt) Write(text []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	room := min(excerptSize-len(e.head), len(text))
	e.head, e.tail = append(e.head, text[:room]...), append(e.tail, text[max(room, len(text)-excerptSize-1):]...)
	if over := len(e.tail) - excerptSize; over > 0 {
		e.tail, e.cut = append(e.tail[:0], e.tail[over:]...), true
	}
	return len(text), nil
}

func (e *excerpt) String() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.cut {
		return string(e.head) + "\n[...]\n" + string(e.tail)
	}
	return string(e.head) + string(e.tail)
}

// excerptPipes carry a program's streams to their excerpts.
type excerptPipes struct {
	pipes []excerptPipe
	err   error
}

type excerptPipe struct {
	read, write *os.File
	into        *excerpt
}

// to returns what to give a program for a stream: a pipe for an excerpt, and any other as it is.
func (e *excerptPipes) to(stream io.Writer) io.Writer {
	into, isExcerpt := stream.(*excerpt)
	if !isExcerpt || e.err != nil {
		return stream
	}
	if len(e.pipes) > 0 && e.pipes[0].into == into { // after 2>&1, one pipe keeps the order
		return e.pipes[0].write
	}
	pipe := excerptPipe{into: into}
	pipe.read, pipe.write, e.err = os.Pipe()
	e.pipes = append(e.pipes, pipe)
	return pipe.write
}

// drain reads the pipes of a program that has started, to their ends.
func (e *excerptPipes) drain() {
	var reading sync.WaitGroup
	for _, pipe := range e.pipes {
		pipe.write.Close()
		reading.Go(func() { _, _ = io.Copy(pipe.into, pipe.read) })
	}
	reading.Wait()
}

func (e *excerptPipes) close() {
	for _, pipe := range e.pipes {
		pipe.read.Close()
		pipe.write.Close()
	}
}
