package main

import "syscall"

func main() {
	syscall.Socket(0, 0, 0)
}
