// This package calls a method of the program's without importing its package.
package far

import "example.com/plugin"

//go:noinline
func Collect() []int {
	k := &plugin.Keeper{}
	plugin.Source{}.Emit(k, 11)
	plugin.Source{}.Emit(k, 12)
	return k.Numbers()
}
