// Package testrun is what the main function of goesc test, testing and os know of a run of tests.
package testrun

// Status is the result of the latest M.Run, and the exit status if TestMain returns.
var Status int

// Guarded says that tests are running, so that an exit with status 0 would pass for their success.
var Guarded bool
