// Which conversions and concatenations of strings allocate.
package main

import (
	"fmt"
	"testing"
)

type labelled struct {
	s string
	n int
}

var (
	number    int
	text      string
	flag      bool
	bytes     = make([]byte, 64)
	one       = 1
	zero      = 0
	longText  = "0123456789012345678901234567890123456789"
	longBytes = []byte("0123456789012345678901234567890123456789")
	byText    = map[string]int{}
	byStruct  = map[labelled]int{}
	byArray   = map[[1]string]int{}
	byAny     = map[any]int{}
)

//go:noinline
func useText(x string) int { return len(x) }

func get(key string) int { return byText[key] }

func count(name string, f func()) { fmt.Println(name, testing.AllocsPerRun(10, f)) }

func main() {
	count("map key", func() { number = byText[string(longBytes)] })
	count("map key ok", func() { _, flag = byText[string(longBytes)] })
	count("map key struct", func() { number = byStruct[labelled{string(longBytes), 1}] })
	count("map key array", func() { number = byArray[[1]string{string(longBytes)}] })
	count("map key iface", func() { number = byAny[string(longBytes)] })
	count("map key concat", func() { number = byText[string(longBytes)+"a"] })
	count("map delete", func() { delete(byText, string(longBytes)) })
	count("map incr", func() { byText[string(longBytes)]++ })
	count("map append", func() { byText[string(longBytes)] += 2 })
	count("cmp lt", func() { flag = string(longBytes) < longText })
	count("cmp both", func() { flag = string(longBytes) == string(longBytes[1:]) })
	count("cmp call", func() { flag = string(longBytes) == func() string { return longText }() })
	count("concat const", func() { text = "a" + string(longBytes) })
	count("concat var", func() { text = longText + string(longBytes) })
	count("concat update", func() { s := longText; s += string(longBytes); text = s })
	count("concat update2", func() { s := longText; s += "a" + string(longBytes); text = s })
	count("concat update3", func() { s := longText; s += longText + longText; text = s })
	count("concat update small", func() { s := longText[:2]; s += "a"; useText(s) })
	count("concat update small2", func() { s := longText[:2]; s = s + "a"; useText(s) })
	count("switch", func() {
		switch string(longBytes) {
		case "a":
			number++
		case "b":
			number--
		}
	})
	count("switch var", func() {
		switch string(longBytes) {
		case longText:
			number++
		case "b":
			number--
		}
	})
	count("len string", func() { number = len(string(longBytes)) })
	count("index string", func() { number = int(string(longBytes)[one]) })
	count("range string", func() {
		for _, c := range string(longBytes) {
			number += int(c)
		}
	})
	count("len runes", func() { number = len([]rune(longText)) })
	count("range runes", func() {
		for _, c := range []rune(longText) {
			number += int(c)
		}
	})
	count("range bytes", func() {
		for _, c := range []byte(longText) {
			number += int(c)
		}
	})
	count("append string(b)", func() { bytes = append(bytes[:0], string(longBytes)...) })
	count("copy string(b)", func() { copy(bytes, string(longBytes)) })
	count("rune str", func() { text = string(rune(one + 64)) })
	count("rune str local", func() { useText(string(rune(one + 64))) })
	count("bytes concat", func() { b := []byte(longText + longText); b[0] = 1; number = cap(b) })
	count("bytes concat ro", func() { b := []byte(longText + longText); number = cap(b) })
	count("bytes concat small", func() { b := []byte(longText[:2] + longText[:3]); b[0] = 1; number = cap(b) })
	fmt.Println("capacity", number)
	count("bytes const esc", func() { bytes = []byte("abc") })
	fmt.Println("capacity", cap(bytes))
	count("bytes const mut", func() { b := []byte("abc"); b[0] = 1; number = cap(b) })
	fmt.Println("capacity", number)
	count("bytes local const", func() { s := "abc"; b := []byte(s); b[0] = 1; number = cap(b) })
	fmt.Println("capacity", number)
	count("bytes empty", func() { bytes = []byte(longText[:zero]) })
	count("next lookup", func() { s := string(longBytes); number = byText[s] })
	count("next lookup ok", func() { s := string(longBytes); _, flag = byText[s] })
	count("next delete", func() { s := string(longBytes); delete(byText, s) })
	count("lookup in callee", func() { number = get(string(longBytes)) })
	count("two lookups", func() { s := string(longBytes); number = byText[s]; number = byText[s] })
	count("lookup after write", func() { s := string(longBytes); longBytes[0] = 48; number = byText[s] })
	count("lookup after call", func() { s := string(longBytes); number = useText("") + byText[s] })
}
