package time

import "errors"

// The binary form is a version, then in big-endian order 8 bytes of seconds since the year 1, 4 of nanoseconds, and 2 of
// the offset's minutes, which are -1 for UTC. Version 2 adds a byte for the offset's seconds.
const binarySize = 15

func appendBigEndian(b []byte, value int64, size int) []byte {
	for size--; size >= 0; size-- {
		b = append(b, byte(value>>(8*size)))
	}
	return b
}

func bigEndian(b []byte) (value int64) {
	for _, next := range b {
		value = value<<8 | int64(next)
	}
	return value
}

func (t Time) AppendBinary(b []byte) ([]byte, error) {
	_, offset := t.Zone()
	minutes, version := offset/60, byte(1)
	if minutes == -1 || minutes != int(int16(minutes)) {
		return b, errors.New("Time.MarshalBinary: unexpected zone offset")
	} else if t.Location() == UTC {
		minutes = -1
	} else if offset%60 != 0 {
		version = 2
	}
	t = t.plain()
	b = appendBigEndian(append(b, version), t.ext, 8)
	b = appendBigEndian(b, int64(t.wall), 4)
	b = appendBigEndian(b, int64(minutes), 2)
	return appendBigEndian(b, int64(offset%60), int(version)-1), nil
}

func (t Time) MarshalBinary() ([]byte, error) {
	return nilOnError(t.AppendBinary(make([]byte, 0, binarySize+1)))
}

func nilOnError(b []byte, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return b, nil
}

func (t *Time) UnmarshalBinary(data []byte) error {
	switch {
	case len(data) == 0:
		return errors.New("Time.UnmarshalBinary: no data")
	case data[0] != 1 && data[0] != 2:
		return errors.New("Time.UnmarshalBinary: unsupported version")
	case len(data) != binarySize+int(data[0])-1:
		return errors.New("Time.UnmarshalBinary: invalid length")
	}
	read := Unix(bigEndian(data[1:9])-unixEpoch, bigEndian(data[9:13]))
	offset := int(int16(bigEndian(data[13:15])))*60 + int(bigEndian(data[15:]))
	if _, local := read.Zone(); offset == -60 {
		*t = read.UTC()
	} else if offset == local {
		*t = read.Local()
	} else {
		*t = read.In(FixedZone("", offset))
	}
	return nil
}

func (t Time) GobEncode() ([]byte, error)   { return t.MarshalBinary() }
func (t *Time) GobDecode(data []byte) error { return t.UnmarshalBinary(data) }

// appendStrict refuses what RFC 3339 cannot express, in the name of the given method.
func (t Time) appendStrict(b []byte, method string) ([]byte, error) {
	if uint(t.Year()) > 9999 {
		return nil, errors.New(method + ": year outside of range [0,9999]")
	} else if _, offset := t.Zone(); offset <= -secondsPerDay || offset >= secondsPerDay {
		return nil, errors.New(method + ": timezone hour outside of range [0,23]")
	}
	return t.AppendFormat(b, RFC3339Nano), nil
}

func (t Time) AppendText(b []byte) ([]byte, error) { return t.appendStrict(b, "Time.AppendText") }

func (t Time) MarshalText() ([]byte, error) {
	return t.appendStrict(make([]byte, 0, len(RFC3339Nano)), "Time.MarshalText")
}

func (t Time) MarshalJSON() ([]byte, error) {
	b, err := t.appendStrict(append(make([]byte, 0, len(RFC3339Nano)+2), '"'), "Time.MarshalJSON")
	return nilOnError(append(b, '"'), err)
}

func (t *Time) UnmarshalText(data []byte) (err error) {
	*t, err = Parse(RFC3339, string(data))
	return err
}

func (t *Time) UnmarshalJSON(data []byte) error {
	last := len(data) - 1
	if string(data) == "null" {
		return nil
	} else if last < 1 || data[0] != '"' || data[last] != '"' {
		return errors.New("Time.UnmarshalJSON: input is not a JSON string")
	}
	return t.UnmarshalText(data[1:last])
}
