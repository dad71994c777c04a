package plugin

import "example.com/app/core"

type Keeper struct{ items []*core.Item }
type Source = core.Source

func (k *Keeper) Put(item *core.Item) { k.items = append(k.items, item) }

func (k *Keeper) Numbers() (all []int) {
	for _, item := range k.items {
		all = append(all, item.N)
	}
	return all
}

var first, last Keeper

func init() { start() }

//go:noinline
func start() {
	core.Emit(&first, 1)
	core.Emit(&first, 2)
}

func AtStart() []int { return first.Numbers() }
func Kept() []int    { return last.Numbers() }

//go:noinline
func Take() { last.Put(core.Slot.Item) }

//go:noinline
func Collect() []int {
	k := &Keeper{}
	core.Emit(k, 3)
	core.Source{}.Emit(k, 4)
	core.EmitAny(k, 5)
	core.Deeper(k, 6)
	core.Emitter(7)(k)
	core.Rows(k, 8)
	for n, emit := range []func(core.Sink, int){core.Emit, core.Source{}.Emit} {
		emit(k, 9+n)
	}
	core.Later, core.Hook = &last, last.Put
	return k.Numbers()
}
