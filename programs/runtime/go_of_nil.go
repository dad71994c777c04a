// Starting a nil function cannot be recovered.
package main

func main() {
	defer func() { recover() }()
	var f func()
	go f()
}
