//go:build unix

package runner

import (
	"syscall"
	"time"
)

func (g *group) terminate() { g.signal(syscall.SIGTERM) }

func (g *group) kill() { g.signal(syscall.SIGKILL) }

// close copies what the pipe holds now and waits for no more, since a daemon
// that left the group may keep the write end open for ever.
func (p *pipe) close() {
	// Linux lets a pipe grow to 1 MB. The cap stops a daemon that writes as fast as this reads.
	const mostHeld = 1 << 20
	defer func() { _ = p.readEnd.Close() }()
	_ = p.readEnd.SetReadDeadline(time.Now())
	<-p.done
	conn, err := p.readEnd.SyscallConn()
	if err != nil {
		return
	}
	_ = conn.Control(func(fd uintptr) {
		buffer := make([]byte, 4096)
		for total := 0; total < mostHeld; {
			n, _ := syscall.Read(int(fd), buffer) // os.Pipe made it non-blocking
			if n <= 0 {
				return
			}
			_, _ = p.sink.Write(buffer[:n])
			total += n
		}
	})
}
