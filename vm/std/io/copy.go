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

func ReadAll(r Reader) ([]byte, error) {
	all := make([]byte, 512)
	for filled := 0; ; {
		got, err := r.Read(all[filled:])
		filled += got
		if err != nil {
			return all[:filled], unlessEOF(err)
		}
		if filled == len(all) {
			larger := make([]byte, 2*filled)
			copy(larger, all)
			all = larger
		}
	}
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
