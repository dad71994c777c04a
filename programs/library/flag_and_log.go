// Flags of every kind, their usage text and their errors; and the parts of a log line.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
	"time"
)

func parse(line string, usage bool) {
	set := flag.NewFlagSet("tool", flag.ContinueOnError)
	if set.SetOutput(os.Stdout); !usage {
		set.Usage = func() {}
	}
	set.Bool("v", false, "verbose")
	set.Int("n", 7, "how `many`\nat most")
	set.Uint64("size", 0, "bytes")
	set.Float64("ratio", 0.5, "share")
	set.String("name", "x y", "who")
	set.Duration("wait", time.Second, "how long")
	set.TextVar(new(time.Time), "since", time.Unix(0, 0).UTC(), "from when")
	set.Func("never", "refused", func(string) error { return errors.New("no") })
	err := set.Parse(strings.Fields(line))
	set.Visit(func(f *flag.Flag) { fmt.Print(f.Name, "=", f.Value, " ") })
	fmt.Println(set.NFlag(), set.Args(), err)
}

type chatty struct{}

func (chatty) String() string {
	log.Print("while formatting")
	return "chatty"
}

func main() {
	parse("-h", true)
	for _, line := range []string{
		"-v --n 0x10 -name= -wait=1m -since 2020-01-02T03:04:05Z rest -v", "-- -v", "- -v", "---v", "-=",
		"-other", "-n", "-n x", "-size 99999999999999999999", "-v=maybe", "-never 1",
	} {
		parse(line, false)
	}

	log.SetOutput(os.Stdout)
	log.SetFlags(log.Lshortfile | log.Lmsgprefix)
	log.SetPrefix("p: ")
	log.Println("a", chatty{})
	log.Output(1, "direct\n")
	log.New(os.Stdout, "q: ", log.Lshortfile).Printf("%d", 1)

	var line strings.Builder
	log.New(&line, "", log.LstdFlags|log.Lmicroseconds|log.LUTC).Print()
	_, err := time.Parse("2006/01/02 15:04:05.000000 \n", line.String())
	fmt.Println(err)

	defer func() { fmt.Println(recover()) }()
	log.Panicf("%s", "bad")
}
