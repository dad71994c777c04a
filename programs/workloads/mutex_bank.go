// Moves money between locked accounts from many goroutines, with atomic counters and a read-write lock.
package main

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
)

type account struct {
	sync.Mutex
	balance int
}

type bank struct {
	rules     sync.RWMutex
	fee       int
	accounts  []account
	transfers atomic.Int64
}

func (b *bank) currentFee() int {
	b.rules.RLock()
	defer b.rules.RUnlock()
	return b.fee
}

func (b *bank) transfer(from, to, amount int) {
	first, second := &b.accounts[min(from, to)], &b.accounts[max(from, to)]
	first.Lock()
	defer first.Unlock()
	second.Lock()
	defer second.Unlock()
	b.accounts[from].balance -= amount + b.currentFee()
	b.accounts[to].balance += amount
	b.transfers.Add(1)
}

func main() {
	b := &bank{fee: 1, accounts: make([]account, 100)}
	var clerks sync.WaitGroup
	for clerk := range 16 {
		clerks.Add(1)
		go func() {
			defer clerks.Done()
			seed := clerk + 1
			for i := range 100000 {
				seed = seed * 48271 % 2147483647
				from := seed % 100
				b.transfer(from, (from+1+seed%99)%100, seed%50)
				if i%100 == 0 {
					runtime.Gosched()
				}
			}
		}()
	}
	clerks.Wait()
	fmt.Println(b.accounts[0].balance, b.accounts[99].balance, b.transfers.Load())
}
