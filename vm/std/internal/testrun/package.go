package testrun

// Package is the import path under test. The loader rewrites this file.
var Package = ""
