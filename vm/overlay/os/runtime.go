package os

import "internal/rt"

func runtime_args() []string { return rt.Args() }
func runtime_rand() uint64   { return rt.Random() }
func runtime_beforeExit(int) {}
func sigpipe()               { rt.BrokenPipe() }
