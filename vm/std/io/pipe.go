package io

import "sync"

// A conduit is what the two ends of a pipe share. A write lends its bytes until readers have taken them all.
type conduit struct {
	turn    sync.Mutex // held for a whole write
	guard   sync.Mutex
	changed sync.Cond
	offer   []byte
	offered bool // an empty write also waits for a read
	// What each end's closing makes the other end report. Nil while it is open.
	readerClosed, writerClosed error
}

type PipeReader struct{ shared conduit }
type PipeWriter struct{ reader PipeReader }

func Pipe() (*PipeReader, *PipeWriter) {
	w := new(PipeWriter)
	c := &w.reader.shared
	c.changed.L = &c.guard
	return &w.reader, w
}

// failure is the error for an end that is itself closed if own is not nil, and whose peer left other.
func failure(own, other error) error {
	if own != nil {
		return ErrClosedPipe
	}
	return other
}

func (r *PipeReader) Read(data []byte) (n int, err error) {
	c := &r.shared
	c.guard.Lock()
	defer c.guard.Unlock()
	for {
		if err := failure(c.readerClosed, c.writerClosed); err != nil {
			return 0, err
		}
		if c.offered {
			break
		}
		c.changed.Wait()
	}
	n = copy(data, c.offer)
	if c.offer = c.offer[n:]; len(c.offer) == 0 {
		c.offered = false
		c.changed.Broadcast()
	}
	return n, nil
}

func (w *PipeWriter) Write(data []byte) (n int, err error) {
	c := &w.reader.shared
	c.turn.Lock()
	defer c.turn.Unlock()
	c.guard.Lock()
	defer c.guard.Unlock()
	c.offer, c.offered = data, true
	c.changed.Broadcast()
	for c.offered {
		if err = failure(c.writerClosed, c.readerClosed); err != nil {
			break
		}
		c.changed.Wait()
	}
	n = len(data) - len(c.offer)
	c.offer, c.offered = nil, false
	return n, err
}

func (r *PipeReader) Close() error { return r.CloseWithError(nil) }
func (w *PipeWriter) Close() error { return w.CloseWithError(nil) }

func (r *PipeReader) CloseWithError(err error) error {
	r.shared.shut(&r.shared.readerClosed, err, ErrClosedPipe)
	return nil
}

func (w *PipeWriter) CloseWithError(err error) error {
	c := &w.reader.shared
	c.shut(&c.writerClosed, err, EOF)
	return nil
}

func (c *conduit) shut(end *error, err, usual error) {
	if err == nil {
		err = usual
	}
	c.guard.Lock()
	if *end == nil {
		*end = err
	}
	c.changed.Broadcast()
	c.guard.Unlock()
}
