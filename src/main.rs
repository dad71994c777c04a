#![forbid(unsafe_code)]

use goesc_runtime::memory;

fn main() {
    memory::prepare();
    goesc::main()
}
