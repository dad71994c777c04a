// Child processes, and a program that starts itself again.
package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

func show(command *exec.Cmd) {
	output, err := command.CombinedOutput()
	fmt.Printf("%q %v\n", output, err)
}

func shell(script string) *exec.Cmd { return exec.Command("/bin/sh", "-c", script) }

func asChild() {
	executable, _ := os.Executable()
	if os.Args[1] == "exec" {
		panic(syscall.Exec(executable, []string{"renamed", "replaced"}, []string{"B=2"}))
	}
	folder, _ := os.Getwd()
	fmt.Print(os.Args[1:], os.Environ(), folder)
	os.Exit(3)
}

func main() {
	if len(os.Args) > 1 {
		asChild()
	}
	show(shell("echo out; echo err >&2; exit 4"))
	show(shell("kill -USR1 $$"))
	show(shell("kill -PIPE $$"))
	show(shell("grep SigBlk /proc/self/status"))
	show(exec.Command("/no/such/program"))
	command := shell("pwd")
	command.Dir = "/no/such/folder"
	show(command)

	command = shell("wc -c")
	command.Stdin = strings.NewReader(strings.Repeat("x", 1<<20))
	show(command)

	reader, writer, _ := os.Pipe()
	writer.WriteString("extra")
	writer.Close()
	command = shell("cat <&4; for fd in 3 4 5 6 7 8; do test -e /proc/$$/fd/$fd && echo $fd; done; true")
	command.ExtraFiles = []*os.File{nil, reader}
	show(command)

	command = shell(`read pid _ _ _ group session _ </proc/$$/stat; echo $((pid == group)) $((pid == session))`)
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
	show(command)

	ctx, cancel := context.WithCancel(context.Background())
	command = exec.CommandContext(ctx, "sleep", "60")
	command.Start()
	time.AfterFunc(20*time.Millisecond, cancel)
	fmt.Println(command.Wait())

	executable, _ := os.Executable()
	for _, path := range []string{os.Args[0], executable, "/proc/self/exe"} {
		for _, first := range []string{"-flag", "exec"} {
			command = exec.Command(path, first, "other.go", "")
			command.Dir, command.Env = "/", []string{"A=1"}
			show(command)
		}
	}
}
