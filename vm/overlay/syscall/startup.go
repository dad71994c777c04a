package syscall

// The process's own environment never changes, so the copy can wait for its first use.
var envs = runtime_envs()
