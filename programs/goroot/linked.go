// Standard packages that reach into others, or that run the go command on paths that aren't taken here.
package main

import (
	"crypto/rand"
	"fmt"
	"go/build"
	"io"
	"log"
	"log/slog"
	"mime/multipart"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func main() {
	part, err := multipart.NewReader(strings.NewReader("--b\r\nKey: value\r\n\r\nbody\r\n--b--\r\n"), "b").NextPart()
	body, _ := io.ReadAll(part)
	fmt.Println(part.Header, string(body), err)

	ring, err := build.ImportDir(filepath.Join(runtime.GOROOT(), "src/container/ring"), 0)
	fmt.Println(ring.ImportPath, ring.GoFiles, ring.Goroot, err)

	log.SetFlags(log.Lshortfile)
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stdout, &slog.HandlerOptions{AddSource: true, ReplaceAttr: brief})))
	log.Print("through slog")

	fmt.Println(testing.AllocsPerRun(3, func() { rand.Read(make([]byte, 32)) }))
}

func brief(_ []string, attr slog.Attr) slog.Attr {
	if source, ok := attr.Value.Any().(*slog.Source); ok {
		return slog.Int("line", source.Line)
	} else if attr.Key == slog.TimeKey {
		return slog.Attr{}
	}
	return attr
}
