//! How instructions relate to one another, for the optimiser.

use super::Op::{self, *};

/// Each comparison that yields a value, with the branch on it.
const BRANCHES: [(Op, Op); 10] = [
    (Eq, JumpEq),
    (Ne, JumpNe),
    (Lt, JumpLt),
    (Le, JumpLe),
    (LtU, JumpLtU),
    (LeU, JumpLeU),
    (FEq, JumpFEq),
    (FNe, JumpFNe),
    (FLt, JumpFLt),
    (FLe, JumpFLe),
];

/// Branches that are each other's opposite, and whether their operands are swapped.
const OPPOSITES: [(Op, Op, bool); 7] = [
    (JumpEq, JumpNe, false),
    (JumpAny, JumpNone, false),
    (JumpLt, JumpLe, true),
    (JumpLtU, JumpLeU, true),
    (JumpFEq, JumpFNe, false),
    (JumpFLt, JumpFNotLt, false),
    (JumpFLe, JumpFNotLe, false),
];

/// Each load or store at a base and an offset, with the same of an element of a slice.
const INDEXED: [(Op, Op); 9] = [
    (Load8, Index8),
    (Load32, Index32),
    (Load32S, Index32S),
    (Load64, Index64),
    (LoadFloat, IndexFloat),
    (Store8, SetIndex8),
    (Store32, SetIndex32),
    (Store64, SetIndex64),
    (StoreFloat, SetIndexFloat),
];

impl Op {
    pub fn commutes(self) -> bool {
        matches!(self, Add | Mul | And | Or | Xor | Min | Max | MinU | MaxU | MulHigh | Eq | Ne | JumpEq | JumpNe)
            || matches!(self, FAdd | FMul | FMin | FMax | F32Add | F32Mul | FEq | FNe | JumpFEq | JumpFNe)
    }

    pub fn as_branch(self) -> Option<Op> {
        BRANCHES.iter().find(|pair| pair.0 == self).map(|pair| pair.1)
    }

    pub fn as_comparison(self) -> Option<Op> {
        BRANCHES.iter().find(|pair| pair.1 == self).map(|pair| pair.0)
    }

    /// Makes a branch test the opposite.
    pub fn negate<T>(&mut self, args: &mut [T]) {
        let &(a, b, swapped) = OPPOSITES.iter().find(|row| row.0 == *self || row.1 == *self).expect("it is a branch");
        *self = if *self == a { b } else { a };
        if swapped {
            args.swap(0, 1);
        }
    }

    /// For a load or a store at a base and an offset, how many bytes it moves.
    pub fn access_width(self) -> Option<u64> {
        match self {
            Load8 | Load8S | Store8 => Some(1),
            Load16 | Load16S | Store16 => Some(2),
            Load32 | Load32S | Store32 => Some(4),
            Load64 | LoadFloat | Store64 | StoreFloat => Some(8),
            _ => None,
        }
    }

    /// The same load or store, of an element of a slice.
    pub fn indexed(self) -> Option<Op> {
        INDEXED.iter().find(|pair| pair.0 == self).map(|pair| pair.1)
    }

    pub fn unindexed(self) -> Option<Op> {
        INDEXED.iter().find(|pair| pair.1 == self).map(|pair| pair.0)
    }

    /// Its first arguments are data, a length, an index and a check, which it makes.
    pub fn is_indexing(self) -> bool {
        (Element..=SetIndexFloat).contains(&self)
    }
}
