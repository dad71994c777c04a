// Panicking again with the recovered value is reported once.
package main

func main() {
	defer func() { panic(recover()) }()
	panic("again")
}
