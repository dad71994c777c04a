// Advice: errors that are made once
package main

type oddError struct{ n int }

func (*oddError) Error() string { return "odd" }

var errOdd error = &oddError{}

//go:noinline
func fresh(i int) error { return &oddError{i} }

//go:noinline
func shared(int) error { return errOdd }

func before(i int) int { return len(fresh(i).Error()) }

func after(i int) int { return len(shared(i).Error()) }
