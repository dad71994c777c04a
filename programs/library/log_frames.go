// Adapters for other loggers find the user's call at a fixed depth above their Write.
package main

import (
	"fmt"
	"log"
	"runtime"
)

type adapter struct{}

func (adapter) Write(line []byte) (int, error) {
	_, _, number, _ := runtime.Caller(3)
	return fmt.Printf("%d %s", number, line)
}

func main() {
	log.SetOutput(adapter{})
	log.SetFlags(log.Lshortfile)
	logger := log.New(adapter{}, "", log.Lshortfile)
	log.Print("a")
	log.Printf("%s", "b")
	log.Output(1, "c")
	logger.Println("d")
	logger.Output(1, "e")
	defer func() { fmt.Println(recover()) }()
	logger.Panicf("%s", "f")
}
