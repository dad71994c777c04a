#![forbid(unsafe_code)]

use goesc_runtime::memory;

#[global_allocator]
static ALLOCATOR: memory::Allocator = memory::Allocator;

fn main() {
    memory::prepare();
    goesc::main()
}
