package settings

// Defaults is what go.mod and the program's //go:debug lines set. The loader rewrites this file.
var Defaults = ""
