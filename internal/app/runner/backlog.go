package runner

import (
	"io"
	"sync"
	"time"
)

const (
	// mostBacklog bounds the output of one stream that waits to be read.
	mostBacklog = 64 << 20
	chunkSize   = 64 << 10
)

var chunks = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// backlog passes what is written to it on to a slower writer, from a goroutine of its own.
// So a burst of output does not hold up the program that is being timed.
type backlog struct {
	mutex   sync.Mutex
	changed *sync.Cond
	waiting [][]byte
	closed  bool
	// stalled is how long writes have waited for room.
	stalled time.Duration
	done    chan struct{}
}

func newBacklog(sink io.Writer) *backlog {
	b := &backlog{done: make(chan struct{})}
	b.changed = sync.NewCond(&b.mutex)
	go func() {
		defer close(b.done)
		for chunk := b.next(); chunk != nil; chunk = b.next() {
			_, _ = sink.Write(chunk)
			chunks.Put((*[chunkSize]byte)(chunk[:chunkSize]))
		}
	}()
	return b
}

// next returns nil once there will be no more.
func (b *backlog) next() (chunk []byte) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for len(b.waiting) == 0 {
		if b.closed {
			return nil
		}
		b.changed.Wait()
	}
	chunk, b.waiting[0], b.waiting = b.waiting[0], nil, b.waiting[1:]
	b.changed.Broadcast()
	return chunk
}

func (b *backlog) Write(data []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for rest := data; len(rest) > 0; {
		last := len(b.waiting) - 1
		switch {
		case last >= 0 && len(b.waiting[last]) < chunkSize:
			n := min(len(rest), chunkSize-len(b.waiting[last]))
			b.waiting[last], rest = append(b.waiting[last], rest[:n]...), rest[n:]
			b.changed.Broadcast()
		case len(b.waiting) < mostBacklog/chunkSize:
			b.waiting = append(b.waiting, chunks.Get().(*[chunkSize]byte)[:0])
		default:
			began := time.Now()
			b.changed.Wait()
			b.stalled += time.Since(began)
		}
	}
	return len(data), nil
}

// close waits until all has been passed on, or drops the rest once abandon is closed.
func (b *backlog) close(abandon <-chan struct{}) {
	b.mutex.Lock()
	b.closed = true
	b.changed.Broadcast()
	b.mutex.Unlock()
	select {
	case <-b.done:
	case <-abandon:
		b.mutex.Lock()
		b.waiting = nil
		b.mutex.Unlock()
		<-b.done
	}
}
