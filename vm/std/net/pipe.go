package net

import (
	"io"
	"os"
	"sync"
	"time"
)

// Pipe returns the two ends of a connection in memory. It has no buffer, so a write waits until all of it has been read.
func Pipe() (Conn, Conn) {
	shared := &pipe{}
	shared.changed.L = &shared.lock
	there, back := &shared.ways[0], &shared.ways[1]
	return &pipeEnd{shared, back, there}, &pipeEnd{shared, there, back}
}

type pipe struct {
	lock    sync.Mutex
	changed sync.Cond
	ways    [2]pipeWay
}

// A pipeWay carries bytes in one direction.
type pipeWay struct {
	reader, writer pipeSide
	// A writer holds the way from its offer until it has seen what is left of it.
	held, offered bool
	unread        []byte
}

type pipeSide struct {
	closed   bool
	deadline time.Time
	alarm    *time.Timer
}

// obstacle is what stops this side from going on, given what a closed peer means to it.
func (s *pipeSide) obstacle(op string, peer *pipeSide, peerClosed error) error {
	switch {
	case s.closed:
		return io.ErrClosedPipe
	case peer.closed:
		return peerClosed
	case !s.deadline.IsZero() && time.Until(s.deadline) <= 0:
		return &OpError{Op: op, Net: "pipe", Err: os.ErrDeadlineExceeded}
	}
	return nil
}

type pipeEnd struct {
	*pipe
	in, out *pipeWay
}

func (p *pipe) announce() {
	p.lock.Unlock()
	p.changed.Broadcast()
}

func (e *pipeEnd) Read(b []byte) (int, error) {
	e.lock.Lock()
	defer e.announce()
	for way := e.in; ; e.changed.Wait() {
		if err := way.reader.obstacle("read", &way.writer, io.EOF); err != nil {
			return 0, err
		} else if way.offered {
			n := copy(b, way.unread)
			way.unread, way.offered = way.unread[n:], n < len(way.unread)
			return n, nil
		}
	}
}

func (e *pipeEnd) Write(b []byte) (int, error) {
	e.lock.Lock()
	defer e.announce()
	way := e.out
	obstacle := func() error { return way.writer.obstacle("write", &way.reader, io.ErrClosedPipe) }
	for way.held && obstacle() == nil {
		e.changed.Wait()
	}
	if err := obstacle(); err != nil {
		return 0, err
	}
	way.held, way.offered, way.unread = true, true, b
	e.changed.Broadcast()
	var err error
	for ; way.offered; e.changed.Wait() {
		if err = obstacle(); err != nil {
			break
		}
	}
	n := len(b) - len(way.unread)
	way.held, way.offered, way.unread = false, false, nil
	return n, err
}

func (e *pipeEnd) Close() error {
	e.lock.Lock()
	defer e.announce()
	e.in.reader.closed, e.out.writer.closed = true, true
	return nil
}

func (e *pipeEnd) SetDeadline(t time.Time) error {
	return e.setDeadline(t, &e.in.reader, &e.out.writer)
}

func (e *pipeEnd) SetReadDeadline(t time.Time) error  { return e.setDeadline(t, &e.in.reader) }
func (e *pipeEnd) SetWriteDeadline(t time.Time) error { return e.setDeadline(t, &e.out.writer) }

func (e *pipeEnd) setDeadline(t time.Time, sides ...*pipeSide) error {
	e.lock.Lock()
	defer e.announce()
	if e.in.reader.closed || e.in.writer.closed {
		return io.ErrClosedPipe
	}
	for _, side := range sides {
		if side.alarm != nil {
			side.alarm.Stop()
		}
		if side.deadline = t; !t.IsZero() {
			side.alarm = time.AfterFunc(time.Until(t), func() {
				e.lock.Lock()
				e.announce()
			})
		}
	}
	return nil
}

type pipeAddr struct{}

func (pipeAddr) Network() string { return "pipe" }
func (pipeAddr) String() string  { return "pipe" }

func (e *pipeEnd) LocalAddr() Addr  { return pipeAddr{} }
func (e *pipeEnd) RemoteAddr() Addr { return pipeAddr{} }
