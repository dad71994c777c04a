// The common calls of sync, time, os and io allocate as often as Go's.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

var sink any
var text string

type nowhere struct{}

func (nowhere) Write(p []byte) (int, error) { return len(p), nil }

func main() {
	var mutex sync.RWMutex
	var group sync.WaitGroup
	var once sync.Once
	var table sync.Map
	var counter atomic.Int64
	pool := sync.Pool{New: func() any { return new(int) }}
	null, _ := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	moment := time.Unix(1e9, 0).UTC()
	logger := log.New(nowhere{}, "", log.LstdFlags)
	reader := strings.NewReader("")
	much := strings.Repeat("x", 10000)
	background := context.Background()
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"locks", func() { mutex.Lock(); mutex.Unlock(); mutex.RLock(); mutex.RUnlock() }},
		{"group", func() { group.Add(1); group.Done(); group.Wait() }},
		{"once", func() { once.Do(func() { counter.Add(1) }) }},
		{"pool", func() { pool.Put(pool.Get()) }},
		{"load", func() { table.Load("key") }},
		{"store", func() { table.Store("key", 1) }},
		{"write", func() { null.Write(make([]byte, 64)); null.WriteString("text") }},
		{"read", func() { null.Read(make([]byte, 64)) }},
		{"getenv", func() { text = os.Getenv("PATH") }},
		{"since", func() { time.Since(time.Now()) }},
		{"format", func() { text = moment.Format(time.RFC3339) }},
		{"parse", func() { time.Parse(time.RFC3339, "2020-01-02T03:04:05+02:00") }},
		{"duration", func() { text = time.Duration(counter.Load() * 1234567).String() }},
		{"timer", func() { sink = time.AfterFunc(time.Hour, func() {}).Stop() }},
		{"after", func() { <-time.After(1) }},
		{"log", func() { logger.Printf("%s", "line") }},
		{"read all", func() { io.ReadAll(reader) }},
		{"read much", func() { reader.Reset(much); io.ReadAll(reader) }},
		{"value", func() { sink = context.WithValue(background, "key", "value") }},
		{"cancel", func() { _, cancel := context.WithCancel(background); cancel() }},
		{"done", func() { c, cancel := context.WithCancel(background); cancel(); <-c.Done() }},
	} {
		fmt.Println(c.name, testing.AllocsPerRun(20, c.run))
	}
}
