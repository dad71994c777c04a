// Package encoding defines the interfaces of values that convert themselves to and from bytes.
package encoding

type BinaryMarshaler interface {
	MarshalBinary() (data []byte, err error)
}

type BinaryUnmarshaler interface {
	UnmarshalBinary(data []byte) error
}

type BinaryAppender interface {
	AppendBinary(b []byte) ([]byte, error)
}

type TextMarshaler interface {
	MarshalText() (data []byte, err error)
}

type TextUnmarshaler interface {
	UnmarshalText(data []byte) error
}

type TextAppender interface {
	AppendText(b []byte) ([]byte, error)
}
