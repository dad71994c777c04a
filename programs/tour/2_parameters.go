// Passing a pointer costs nothing. What the callee does with it decides.
//
//	goesc run --stats -gcflags='-m -l' programs/tour/2_parameters.go
package main

import "fmt"

type Account struct{ Balance int }

var latest *Account

// a does not escape.
func deposit(a *Account) { a.Balance++ }

// a and b leak only to the result, so it is for each caller to decide.
func richer(a, b *Account) *Account {
	if a.Balance > b.Balance {
		return a
	}
	return b
}

// a leaks to a package variable, so every argument must be on the heap.
func remember(a *Account) { latest = a }

func main() {
	sum := 0
	for i := range 1000 {
		changed, compared, remembered := Account{i}, Account{500}, Account{i}
		deposit(&changed)
		sum += richer(&changed, &compared).Balance
		remember(&remembered)
	}
	fmt.Println(sum, latest.Balance)
}
