// Package reflectlite is what Go's errors, sort and context use of reflection. Here that is package reflect itself.
package reflectlite

import "reflect"

type (
	Type  = reflect.Type
	Value = reflect.Value
)

const (
	Interface = reflect.Interface
	Ptr       = reflect.Pointer
)

func TypeOf(i any) Type                { return reflect.TypeOf(i) }
func ValueOf(i any) Value              { return reflect.ValueOf(i) }
func Swapper(slice any) func(i, j int) { return reflect.Swapper(slice) }
