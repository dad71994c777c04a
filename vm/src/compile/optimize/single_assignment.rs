//! Gives each assignment a register of its own, with phis where paths meet.
//!
//! Needs: a register that is set once is set before it is read, on every path.
//! Method: a read that its own block doesn't answer is looked up in the predecessors, with a phi at each join on the
//! way (Braun and others). Phis that turn out to have one value are left for `simplify`.

use hashbrown::HashMap;

use crate::compile::graph::{Arg, BlockId, Graph, Phi, Predecessors, Reg};

pub fn convert(graph: &mut Graph) {
    let mut assignments = graph.per_reg(0u32);
    let outs = graph.order.iter().flat_map(|&block| &graph.blocks[block].insts).flat_map(|inst| &inst.outs);
    outs.chain(&graph.params).for_each(|&reg| assignments[reg] += 1);
    let entry = graph.entry();
    let mut renamer = Renamer {
        predecessors: graph.predecessors(),
        at_end: graph.params.iter().map(|&param| ((entry, param), param.into())).collect(),
        at_start: HashMap::new(),
        unfilled: Vec::new(),
        graph,
    };
    let mut inherited = Vec::new();
    for position in 0..renamer.graph.order.len() {
        let block = renamer.graph.order[position];
        let Graph { blocks, is_pointer, .. } = &mut *renamer.graph;
        for (index, inst) in blocks[block].insts.iter_mut().enumerate() {
            for (operand, arg) in inst.args.iter_mut().enumerate() {
                let Some(reg) = arg.reg().filter(|&reg| assignments[reg] != 1) else { continue };
                match renamer.at_end.get(&(block, reg)) {
                    Some(&value) => *arg = value,
                    None => inherited.push((block, index, operand, reg)),
                }
            }
            for out in inst.outs.iter_mut().filter(|out| assignments[**out] != 1) {
                let fresh = is_pointer.push(is_pointer[*out]);
                renamer.at_end.insert((block, std::mem::replace(out, fresh)), fresh.into());
            }
        }
    }
    for (block, index, operand, reg) in inherited {
        renamer.graph.blocks[block].insts[index].args[operand] = renamer.value_at_start(block, reg);
    }
    renamer.fill_phis();
}

struct Renamer<'g> {
    graph: &'g mut Graph,
    predecessors: Predecessors,
    /// The last value that a block gives a register.
    at_end: HashMap<(BlockId, Reg), Arg>,
    at_start: HashMap<(BlockId, Reg), Arg>,
    /// Phis without inputs yet: the block, the phi's index, and the register that it stands for.
    unfilled: Vec<(BlockId, usize, Reg)>,
}

impl Renamer<'_> {
    fn value_at_start(&mut self, start: BlockId, reg: Reg) -> Arg {
        let mut path = smallvec::SmallVec::<[BlockId; 8]>::new();
        let mut block = start;
        let value = loop {
            if let Some(&value) = self.at_start.get(&(block, reg)) {
                break value;
            }
            path.push(block);
            match self.predecessors[block][..] {
                [] => break Arg::ZERO,
                [only] => block = only,
                _ => break self.new_phi(block, reg),
            }
            if let Some(&value) = self.at_end.get(&(block, reg)) {
                break value;
            }
        };
        self.at_start.extend(path.into_iter().map(|block| ((block, reg), value)));
        value
    }

    fn new_phi(&mut self, block: BlockId, reg: Reg) -> Arg {
        let out = self.graph.is_pointer.push(self.graph.is_pointer[reg]);
        let phis = &mut self.graph.blocks[block].phis;
        self.unfilled.push((block, phis.len(), reg));
        phis.push(Phi { out, inputs: Vec::new() });
        out.into()
    }

    fn fill_phis(&mut self) {
        while let Some((block, phi, reg)) = self.unfilled.pop() {
            for index in 0..self.predecessors[block].len() {
                let from = self.predecessors[block][index];
                let value = self.at_end.get(&(from, reg)).copied().unwrap_or_else(|| self.value_at_start(from, reg));
                self.graph.blocks[block].phis[phi].inputs.push((from, value));
            }
        }
    }
}
