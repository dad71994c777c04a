// The program uses each function of core with a sink that keeps nothing. A dependency uses them with one that keeps all.
package main

import (
	"fmt"

	"example.com/app/core"
	"example.com/plugin"
	"example.com/plugin/far"
)

type adder struct{ sum int }

func (a *adder) Put(item *core.Item) { a.sum += item.N }

func main() {
	sink := &adder{}
	core.Emit(sink, 1)
	core.Source{}.Emit(sink, 1)
	core.EmitAny(sink, 1)
	core.Deeper(sink, 1)
	core.Emitter(1)(sink)
	core.Rows(sink, 2)
	core.Later = sink
	core.EmitLater(1)
	fmt.Println(sink.sum)

	fmt.Println(plugin.AtStart(), plugin.Collect(), far.Collect())
	core.EmitLater(20)
	core.EmitLater(21)
	core.Hook(&core.Item{N: 22})
	for n := range 2 {
		core.Slot.Item = &core.Item{N: 23 + n}
		plugin.Take()
	}
	fmt.Println(plugin.Kept(), core.Private(100))
}
