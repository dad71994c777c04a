//! What each command's help ends with.

pub const GOESC: &str = "\
Examples:
  goesc main.go                Run a program
  goesc -e 'fmt.Println(1)'    Run a snippet
  goesc run --stats main.go    See which lines allocate most
  goesc explain main.go:12     See why one does, and what to change
  goesc help explain           Read more about a command";

pub const RUN: &str = "\
Examples:
  goesc run main.go input.txt                Run a file, with an argument
  goesc run -gcflags=-m - < snippet.txt      Run source from stdin, and print the decisions
  goesc run --stats ./cmd/app                Rank the allocation sites afterwards
  goesc run --html report.html main.go       Write a page to browse them in
  goesc run -memprofile mem.pprof main.go    Write a profile for `go tool pprof`
  GODEBUG=gctrace=1 goesc run main.go        Print a line for each collection";

pub const BUILD: &str = "\
Examples:
  goesc build ./...                  Type-check every package
  goesc build -gcflags=-m main.go    Print the decisions as Go's compiler does";

pub const TEST: &str = "\
Examples:
  goesc test ./...                              Run every package's tests
  goesc test -bench . -benchmem                 Count each benchmark's allocations
  goesc test -run '^$' -bench Parse --stats     Rank the sites of one benchmark";

pub const TRACE: &str = "\
Examples:
  goesc trace main.go                                   Print each call, allocation and collection
  goesc trace --html trace.html -gcflags=-l main.go     Step through it, with a frame for every call
  goesc trace --from parse --steps 200 main.go          Trace a part of a long run";

pub const EXPLAIN: &str = "\
Examples:
  goesc explain main.go:12                     Everything on one line
  goesc explain main.go                        Every site in a file that can use the heap
  goesc explain ./...                          The same for every package
  goesc explain --in ./cmd/app set/set.go:9    Generic code, as one program uses it";

pub const COMPARE: &str = "\
Each run gets the same arguments, stdin and seed. What it prints is compared and not shown, and the
status is 1 if stdout or the exit status differs. Whatever else the program does, it does in each run.
Of tests, only the results are compared.

Examples:
  goesc compare main.go
  goesc compare -bench Parse ./...
  goesc compare --html modes.html ./cmd/app -n 1000 < input.txt";

pub const CHECK: &str = "\
Comments:
  //goesc:stack      At the end of a line, or above it: what the line makes is not on the heap
  //goesc:noalloc    Above a function: a call allocates nothing, in its callees either
Follow either with except-growth to let slices and maps grow.
A library's call fails if it is sure to allocate. If only a run can tell, check says so and passes.

Examples:
  goesc check ./...
  goesc check main.go";

pub const DIFF: &str = "\
Examples:
  goesc run --seed 1 --stats-json old.json .      Before an edit
  goesc run --seed 1 --stats-json new.json .      After it
  goesc diff old.json new.json
  goesc diff --max-growth 5 old.json new.json     In CI: fail past 5% more

Files with benchmarks are compared per operation:
  goesc test -run '^$' -bench . -benchtime 100x --stats-json new.json ./...";

pub const COMPLETIONS: &str = "\
Examples:
  goesc completions bash > ~/.local/share/bash-completion/completions/goesc
  goesc completions zsh > ~/.zfunc/_goesc
  goesc completions fish > ~/.config/fish/completions/goesc.fish";
