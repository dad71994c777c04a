package io

import "errors"

var errImpossibleCount = errors.New("invalid write result")

func WriteString(w Writer, s string) (n int, err error) {
	if direct, ok := w.(StringWriter); ok {
		return direct.WriteString(s)
	}
	return w.Write([]byte(s))
}

func ReadFull(r Reader, buf []byte) (n int, err error) {
	return ReadAtLeast(r, buf, len(buf))
}

func ReadAtLeast(r Reader, buf []byte, min int) (n int, err error) {
	if min > len(buf) {
		return 0, ErrShortBuffer
	}
	for n < min {
		got, err := r.Read(buf[n:])
		n += got
		switch {
		case err == nil || n >= min:
		case err == EOF && n > 0:
			return n, ErrUnexpectedEOF
		default:
			return n, err
		}
	}
	return n, nil
}

// ReadAll fills pieces of growing size and joins them at the end, so each byte is copied once.
func ReadAll(r Reader) ([]byte, error) {
	full, piece := make([][]byte, 0, 4), make([]byte, 0, 512)
	for size := 256; ; {
		got, err := r.Read(piece[len(piece):cap(piece)])
		if piece = piece[:len(piece)+got]; err != nil {
			return join(full, piece), unlessEOF(err)
		}
		if room := cap(piece) - len(piece); room < cap(piece)/16 {
			full, piece, size = append(full, piece), withRoom(size), size+size/2
		}
	}
}

// withRoom returns an empty slice that has the whole of its size class.
func withRoom(size int) []byte { return append([]byte(nil), make([]byte, size)...)[:0] }

func join(full [][]byte, last []byte) []byte {
	if len(full) == 0 {
		return last
	}
	size := len(last)
	for _, piece := range full {
		size += len(piece)
	}
	all := withRoom(size)
	for _, piece := range full {
		all = append(all, piece...)
	}
	return append(all, last...)
}

func unlessEOF(err error) error {
	if err == EOF {
		return nil
	}
	return err
}

func Copy(dst Writer, src Reader) (written int64, err error) {
	return CopyBuffer(dst, src, nil)
}

func CopyN(dst Writer, src Reader, n int64) (written int64, err error) {
	written, err = Copy(dst, &LimitedReader{src, n})
	switch {
	case written == n:
		err = nil
	case written < n && err == nil:
		err = EOF
	}
	return written, err
}

func CopyBuffer(dst Writer, src Reader, buf []byte) (written int64, err error) {
	if buf != nil && len(buf) == 0 {
		panic("empty buffer in CopyBuffer")
	}
	if pusher, ok := src.(WriterTo); ok {
		return pusher.WriteTo(dst)
	}
	if puller, ok := dst.(ReaderFrom); ok {
		return puller.ReadFrom(src)
	}
	if buf == nil {
		size := int64(32 << 10)
		if limited, ok := src.(*LimitedReader); ok {
			size = max(1, min(size, limited.N))
		}
		buf = make([]byte, size)
	}
	return pump(dst, src, buf)
}

// pump moves everything from src to dst through buf.
func pump(dst Writer, src Reader, buf []byte) (total int64, readErr error) {
	for readErr == nil {
		var got int
		if got, readErr = src.Read(buf); got <= 0 {
			continue
		}
		put, err := dst.Write(buf[:got])
		if uint(put) <= uint(got) {
			total += int64(put)
		} else if err == nil {
			err = errImpossibleCount
		}
		if err = checkWrite(put, got, err); err != nil {
			return total, err
		}
	}
	return total, unlessEOF(readErr)
}

// checkWrite supplies the error that a writer owes for taking less than it was offered.
func checkWrite(taken, offered int, err error) error {
	if err == nil && taken != offered {
		return ErrShortWrite
	}
	return err
}
