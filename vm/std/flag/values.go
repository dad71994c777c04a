package flag

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"time"
)

// brief drops what the message about a flag says already: the function's name and the text.
func brief(err error) error {
	if err == nil {
		return nil
	} else if errors.Is(err, strconv.ErrRange) {
		return errors.New("value out of range")
	}
	return errors.New("parse error")
}

type boolValue bool

func (v *boolValue) Get() any       { return bool(*v) }
func (v *boolValue) String() string { return strconv.FormatBool(bool(*v)) }
func (*boolValue) IsBoolFlag() bool { return true }

func (v *boolValue) Set(s string) error {
	parsed, err := strconv.ParseBool(s)
	*v = boolValue(parsed)
	return brief(err)
}

type intValue int

func (v *intValue) Get() any          { return int(*v) }
func (v *intValue) String() string    { return strconv.Itoa(int(*v)) }
func (*intValue) placeholder() string { return "int" }

func (v *intValue) Set(s string) error {
	parsed, err := strconv.ParseInt(s, 0, 0)
	*v = intValue(parsed)
	return brief(err)
}

type int64Value int64

func (v *int64Value) Get() any          { return int64(*v) }
func (v *int64Value) String() string    { return strconv.FormatInt(int64(*v), 10) }
func (*int64Value) placeholder() string { return "int" }

func (v *int64Value) Set(s string) error {
	parsed, err := strconv.ParseInt(s, 0, 64)
	*v = int64Value(parsed)
	return brief(err)
}

type uintValue uint

func (v *uintValue) Get() any          { return uint(*v) }
func (v *uintValue) String() string    { return strconv.FormatUint(uint64(*v), 10) }
func (*uintValue) placeholder() string { return "uint" }

func (v *uintValue) Set(s string) error {
	parsed, err := strconv.ParseUint(s, 0, 0)
	*v = uintValue(parsed)
	return brief(err)
}

type uint64Value uint64

func (v *uint64Value) Get() any          { return uint64(*v) }
func (v *uint64Value) String() string    { return strconv.FormatUint(uint64(*v), 10) }
func (*uint64Value) placeholder() string { return "uint" }

func (v *uint64Value) Set(s string) error {
	parsed, err := strconv.ParseUint(s, 0, 64)
	*v = uint64Value(parsed)
	return brief(err)
}

type float64Value float64

func (v *float64Value) Get() any          { return float64(*v) }
func (v *float64Value) String() string    { return strconv.FormatFloat(float64(*v), 'g', -1, 64) }
func (*float64Value) placeholder() string { return "float" }

func (v *float64Value) Set(s string) error {
	parsed, err := strconv.ParseFloat(s, 64)
	*v = float64Value(parsed)
	return brief(err)
}

type durationValue time.Duration

func (v *durationValue) Get() any          { return time.Duration(*v) }
func (v *durationValue) String() string    { return time.Duration(*v).String() }
func (*durationValue) placeholder() string { return "duration" }

func (v *durationValue) Set(s string) error {
	parsed, err := time.ParseDuration(s)
	*v = durationValue(parsed)
	return brief(err)
}

type stringValue string

func (v *stringValue) Get() any          { return string(*v) }
func (v *stringValue) String() string    { return string(*v) }
func (*stringValue) placeholder() string { return "string" }

func (v *stringValue) Set(s string) error {
	*v = stringValue(s)
	return nil
}

type funcValue func(string) error

func (f funcValue) Set(s string) error { return f(s) }
func (funcValue) String() string       { return "" }

type boolFuncValue struct{ funcValue }

func (boolFuncValue) IsBoolFlag() bool { return true }

type textValue struct{ target encoding.TextUnmarshaler }

// newTextValue stores the initial value, or what it points to, in the target.
func newTextValue(target encoding.TextUnmarshaler, initial encoding.TextMarshaler) textValue {
	pointer := reflect.ValueOf(target)
	if pointer.Kind() != reflect.Pointer {
		panic("variable value type must be a pointer")
	}
	value := reflect.Indirect(reflect.ValueOf(initial))
	if want := pointer.Type().Elem(); value.Type() != want {
		panic(fmt.Sprintf("default type does not match variable type: %v != %v", value.Type(), want))
	}
	pointer.Elem().Set(value)
	return textValue{target}
}

func (v textValue) Get() any           { return v.target }
func (v textValue) Set(s string) error { return v.target.UnmarshalText([]byte(s)) }

func (v textValue) String() string {
	if marshaler, ok := v.target.(encoding.TextMarshaler); ok {
		if text, err := marshaler.MarshalText(); err == nil {
			return string(text)
		}
	}
	return ""
}
