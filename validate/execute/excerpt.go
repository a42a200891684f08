package execute

import (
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
