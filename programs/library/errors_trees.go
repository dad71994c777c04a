// Is, As, AsType and Join on trees of wrapped errors.
package main

import (
	"errors"
	"fmt"
)

type status int

func (s status) Error() string        { return fmt.Sprint("status ", int(s)) }
func (s status) Is(target error) bool { return s == 501 && target == errors.ErrUnsupported }
func (s status) Temporary() bool      { return s == 503 }

type list []string

func (l list) Error() string { return fmt.Sprint([]string(l)) }

type legacy struct{}

func (legacy) Error() string { return "legacy" }

func (legacy) As(target any) bool {
	s, ok := target.(*status)
	if ok {
		*s = 410
	}
	return ok
}

func misuse(target any) {
	defer func() { fmt.Println(recover()) }()
	errors.As(legacy{}, target)
}

func main() {
	leaf := errors.New("leaf")
	tree := fmt.Errorf("top: %w", errors.Join(nil, list{"a"}, fmt.Errorf("%w, %w", status(501), leaf), status(503)))
	fmt.Printf("%v\n%#v\n", tree, leaf)
	fmt.Println(errors.Is(tree, leaf), errors.Is(tree, errors.New("leaf")), errors.Is(tree, errors.ErrUnsupported))
	fmt.Println(errors.Is(tree, list{"a"}), errors.Is(nil, nil), errors.Is(tree, nil), errors.Join(nil, nil))

	var s status
	var temporary interface{ Temporary() bool }
	fmt.Println(errors.As(tree, &s), errors.As(tree, &temporary), errors.As(leaf, &s), errors.As(nil, nil))
	fmt.Println(s, temporary)
	fmt.Println(errors.AsType[list](tree))
	fmt.Println(errors.AsType[status](errors.Join(leaf, legacy{})))
	fmt.Println(errors.AsType[list](legacy{}))
	misuse(nil)
	misuse(s)
	misuse(new(int))
}
