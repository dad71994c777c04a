package io

import "errors"

var errBadWhence = errors.New("Seek: invalid whence")
var errBadOffset = errors.New("Seek: invalid offset")

// move sets a position within something of the given size.
func move(position *int64, size, offset int64, whence int) (int64, error) {
	switch whence {
	case SeekStart:
	case SeekCurrent:
		offset += *position
	case SeekEnd:
		offset += size
	default:
		return 0, errBadWhence
	}
	if offset < 0 {
		return 0, errBadOffset
	}
	*position = offset
	return offset, nil
}

type SectionReader struct {
	whole    ReaderAt
	start    int64
	size     int64 // cut so that start+size does not overflow
	asked    int64 // the size as given
	position int64 // from start
}

func NewSectionReader(r ReaderAt, off int64, n int64) *SectionReader {
	const largest = 1<<63 - 1
	size := n
	if off > largest-n {
		size = largest - off
	}
	return &SectionReader{whole: r, start: off, size: size, asked: n}
}

func (s *SectionReader) Size() int64 { return s.size }

func (s *SectionReader) Outer() (r ReaderAt, off int64, n int64) { return s.whole, s.start, s.asked }

func (s *SectionReader) Seek(offset int64, whence int) (int64, error) {
	return move(&s.position, s.size, offset, whence)
}

func (s *SectionReader) Read(p []byte) (n int, err error) {
	if s.position >= s.size {
		return 0, EOF
	}
	n, err = s.whole.ReadAt(clip(p, s.size-s.position), s.start+s.position)
	s.position += int64(n)
	return n, err
}

func (s *SectionReader) ReadAt(p []byte, off int64) (n int, err error) {
	if off < 0 || off >= s.size {
		return 0, EOF
	}
	part := clip(p, s.size-off)
	if n, err = s.whole.ReadAt(part, s.start+off); err == nil && len(part) < len(p) {
		err = EOF
	}
	return n, err
}

type OffsetWriter struct {
	whole    WriterAt
	start    int64
	position int64 // from start
}

func NewOffsetWriter(w WriterAt, off int64) *OffsetWriter { return &OffsetWriter{whole: w, start: off} }

func (o *OffsetWriter) Seek(offset int64, whence int) (int64, error) {
	if whence == SeekEnd {
		return 0, errBadWhence
	}
	return move(&o.position, 0, offset, whence)
}

func (o *OffsetWriter) Write(p []byte) (n int, err error) {
	n, err = o.WriteAt(p, o.position)
	o.position += int64(n)
	return n, err
}

func (o *OffsetWriter) WriteAt(p []byte, off int64) (n int, err error) {
	if off < 0 {
		return 0, errBadOffset
	}
	return o.whole.WriteAt(p, o.start+off)
}
