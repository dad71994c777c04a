// Loads an HTTP server that runs under goesc, over loopback, and watches its resident size.
//
//	go run tools/server_load.go [-requests N] [-connections N] target/release/goesc
//
// It fails at a wrong answer, or if the server's size in the last quarter of the run passes its size in the second by
// more than a tenth. The server is this file too.
package main

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"
)

var (
	isServer    = flag.Bool("serve", false, "be the server")
	requests    = flag.Int("requests", 100_000, "how many requests to make in all")
	connections = flag.Int("connections", 1000, "how many connections to keep open")
)

func main() {
	flag.Parse()
	if *isServer {
		serve()
	}
	_, source, _, _ := runtime.Caller(0)
	server := exec.Command(flag.Arg(0), source, "-serve")
	server.Stderr, server.SysProcAttr = os.Stderr, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	output := must(server.StdoutPipe())
	check(server.Start())
	var address string
	must(fmt.Fscanln(output, &address))

	clients := make([]net.Conn, *connections)
	readers := make([]*bufio.Reader, *connections)
	for i := range clients {
		clients[i] = must(net.Dial("tcp", address))
		readers[i] = bufio.NewReader(clients[i])
	}
	var sizes []int
	for round := range *requests / *connections {
		var all sync.WaitGroup
		for i := range clients {
			all.Go(func() { ask(clients[i], readers[i], fmt.Sprintf("%d-%d", round, i)) })
		}
		all.Wait()
		sizes = append(sizes, residentBytes(server.Process.Pid)>>20)
	}

	var peaks [4]int
	for i := range peaks {
		peaks[i] = slices.Max(sizes[i*len(sizes)/4 : (i+1)*len(sizes)/4])
	}
	fmt.Printf("%d right answers over %d connections\n", len(sizes)*len(clients), len(clients))
	fmt.Println("most resident MiB in each quarter:", peaks)
	if peaks[3] > peaks[1]+peaks[1]/10 {
		log.Fatal("the server grows")
	}
}

func serve() {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	fmt.Println(listener.Addr())
	http.HandleFunc("GET /echo/{word}", func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.PathValue("word")) })
	log.Fatal((&http.Server{ReadTimeout: time.Minute, WriteTimeout: time.Minute}).Serve(listener))
}

func ask(client net.Conn, reader *bufio.Reader, word string) {
	check(client.SetDeadline(time.Now().Add(time.Minute)))
	must(fmt.Fprintf(client, "GET /echo/%s HTTP/1.1\r\nHost: localhost\r\n\r\n", word))
	response := must(http.ReadResponse(reader, nil))
	if body := string(must(io.ReadAll(response.Body))); response.StatusCode != http.StatusOK || body != word {
		log.Fatalf("asked for %s, and got %s: %s", word, response.Status, body)
	}
}

func residentBytes(pid int) int {
	var total, resident int
	must(fmt.Sscan(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid)))), &total, &resident))
	return resident * os.Getpagesize()
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
