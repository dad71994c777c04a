package godebug

// The loader rewrites this file, from go.mod and the program's //go:debug lines.
const defaults = ""
