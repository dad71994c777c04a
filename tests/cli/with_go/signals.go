// Catching, releasing and ignoring signals.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

func raise(number syscall.Signal) { syscall.Kill(os.Getpid(), number) }

var children = map[string]func(){
	"released": func() {
		caught := make(chan os.Signal, 1)
		signal.Notify(caught, syscall.SIGTERM)
		signal.Stop(caught)
		raise(syscall.SIGTERM)
		time.Sleep(time.Minute)
	},
	"broken pipe": func() { fmt.Println("lost") },
	"broken pipe, ignored": func() {
		signal.Ignore(syscall.SIGPIPE)
		if _, err := fmt.Println("lost"); err != nil {
			os.Exit(5)
		}
	},
}

func main() {
	if len(os.Args) > 1 {
		children[os.Args[1]]()
		return
	}
	caught := make(chan os.Signal, 1)
	for _, number := range []syscall.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGWINCH, 64} {
		signal.Notify(caught, number)
		raise(number)
		fmt.Println(<-caught)
	}

	raise(syscall.SIGUSR1)
	for len(caught) == 0 {
	}
	fmt.Println("while busy:", <-caught)

	signal.Ignore(syscall.SIGHUP)
	raise(syscall.SIGHUP)
	fmt.Println(signal.Ignored(syscall.SIGHUP), signal.Ignored(syscall.SIGTERM))
	fmt.Println("inherited:", exec.Command("/bin/sh", "-c", "kill -HUP $$").Run())

	reader, writer, _ := os.Pipe()
	reader.Close()
	for _, name := range []string{"released", "broken pipe", "broken pipe, ignored"} {
		child := exec.Command(os.Args[0], name)
		child.Stdout = writer
		fmt.Println(name+":", child.Run())
	}
}
