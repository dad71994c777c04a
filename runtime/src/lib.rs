//! Go's memory: type descriptors, stacks, the heap, strings, slices, maps and channels.
