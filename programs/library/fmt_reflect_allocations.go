// Common calls of fmt, errors and reflect make as many heap objects as Go's.
package main

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
)

type user struct {
	Name string `json:"name"`
	Age  int
	tags []string
}

type timeout struct{ after int }

func (t *timeout) Error() string { return "timeout" }

var (
	text    string
	sink    any
	flag    bool
	buffer  = make([]byte, 0, 256)
	ann     = user{"Ann", 1000, []string{"a"}}
	bob     = user{"Ann", 1000, []string{"a"}}
	numbers = []int{1000, 2000, 3000}
	ages    = map[string]int{"a": 1000, "b": 2000}
	late    = fmt.Errorf("dial: %w", &timeout{5})
	reader  = strings.NewReader("")
)

func count(name string, f func()) { fmt.Println(name, testing.AllocsPerRun(20, f)) }

func main() {
	count("Sprint slice", func() { text = fmt.Sprint(numbers) })
	count("Sprint map", func() { text = fmt.Sprint(ages) })
	count("Sprintf struct", func() { text = fmt.Sprintf("%+v", ann) })
	count("Sprintf pointer", func() { text = fmt.Sprintf("%v", &ann) })
	count("Sprintf Go syntax", func() { text = fmt.Sprintf("%#v", ann) })
	count("Sprintf type", func() { text = fmt.Sprintf("%T %p", &ann, &ann) })
	count("Sprintf bytes", func() { text = fmt.Sprintf("%x %q %v", buffer[:4], "a", buffer[:2]) })
	count("Appendf", func() { buffer = fmt.Appendf(buffer[:0], "%5d %8.2f", 7, 2.5) })
	count("Fprintln error", func() { fmt.Fprintln(io.Discard, late) })
	count("Errorf twice", func() { sink = fmt.Errorf("%w %w", late, io.EOF) })
	count("Fscan", func() { var n int; reader.Reset("1234"); fmt.Fscan(reader, &n) })
	count("Sscanf", func() { var s string; var f float64; fmt.Sscanf("word 2.5", "%s %f", &s, &f) })
	count("Join", func() { sink = errors.Join(late, io.EOF) })
	count("As", func() { var t *timeout; flag = errors.As(late, &t) })
	count("AsType", func() { _, flag = errors.AsType[*timeout](late) })

	count("TypeOf", func() { text = reflect.TypeOf(ann).Field(0).Tag.Get("json") })
	count("ValueOf", func() { flag = reflect.ValueOf(ann).Field(1).Int() > 0 })
	count("FieldByName", func() { reflect.ValueOf(&ann).Elem().FieldByName("Age").SetInt(1000) })
	count("Set", func() { reflect.ValueOf(&ann).Elem().Set(reflect.ValueOf(bob)) })
	count("Interface", func() { sink = reflect.ValueOf(&ann).Elem().Field(1).Interface() })
	count("TypeAssert", func() { text, _ = reflect.TypeAssert[string](reflect.ValueOf(&ann).Elem().Field(0)) })
	count("New", func() { sink = reflect.New(reflect.TypeFor[user]()).Interface() })
	count("Zero", func() { flag = reflect.Zero(reflect.TypeFor[user]()).IsZero() })
	count("MakeSlice", func() { sink = reflect.MakeSlice(reflect.TypeOf(numbers), 3, 3).Interface() })
	count("Append", func() { sink = reflect.Append(reflect.ValueOf(numbers), reflect.ValueOf(1)).Interface() })
	count("Slice", func() { flag = reflect.ValueOf(numbers).Slice(1, 2).Len() > 0 })
	count("MapIndex", func() { flag = reflect.ValueOf(ages).MapIndex(reflect.ValueOf("a")).IsValid() })
	count("MapKeys", func() { flag = len(reflect.ValueOf(ages).MapKeys()) > 0 })
	count("MapRange", func() {
		for entries := reflect.ValueOf(ages).MapRange(); entries.Next(); {
			flag = entries.Value().IsZero()
		}
	})
	count("Convert", func() { flag = reflect.ValueOf(ann.Age).Convert(reflect.TypeFor[float64]()).IsZero() })
	count("DeepEqual", func() { flag = reflect.DeepEqual(ann, bob) })
	count("DeepEqual pointers", func() { flag = reflect.DeepEqual(&ann, &bob) })
	count("Call", func() { reflect.ValueOf(strings.TrimSpace).Call([]reflect.Value{reflect.ValueOf("a")}) })
}
