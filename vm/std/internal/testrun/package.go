package testrun

// Package is the import path under test. goesc test supplies its own text for this file.
const Package = ""
