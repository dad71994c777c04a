// Formats a long report with fmt and strconv, through a buffered writer.
package main

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"
)

type checksum struct {
	size int
	sum  uint32
}

func (c *checksum) Write(p []byte) (int, error) {
	c.size += len(p)
	for i := 0; i < len(p); i += 16 {
		c.sum = c.sum*31 + uint32(p[i])
	}
	return len(p), nil
}

type cents int

func (c cents) String() string { return fmt.Sprintf("$%d.%02d", int(c)/100, int(c)%100) }

type point struct{ X, Y int }

func main() {
	total := &checksum{}
	out := bufio.NewWriter(total)
	for i := range 60000 {
		fmt.Fprintf(out, "%6d %-12s %8.3f %x\n", i, "item"+strconv.Itoa(i%50), float64(i)/7, i*31)
		fmt.Fprintln(out, cents(i*13), i%2 == 0, point{i, -i})
		out.WriteString(strings.ToUpper(strconv.Quote("row")) + strings.Repeat("-", i%9) + "\n")
	}
	out.Flush()
	fmt.Println(total.size, total.sum)
}
