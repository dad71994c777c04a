//! Removes the instructions and phis whose results nothing needs.

use goesc_code::graph::{Graph, Reg};

#[derive(Clone, Copy)]
enum Maker {
    Inst(u32),
    Phi(u32),
}

pub fn remove(graph: &mut Graph) {
    let mut makers = graph.per_reg(None);
    let mut pending: Vec<Reg> = Vec::new();
    for &id in &graph.order {
        let block = &graph.blocks[id];
        block.phis.iter().zip(0..).for_each(|(phi, index)| makers[phi.out] = Some((id, Maker::Phi(index))));
        for (inst, index) in block.insts.iter().zip(0..) {
            if inst.effect().is_removable() {
                inst.outs.iter().for_each(|&out| makers[out] = Some((id, Maker::Inst(index))));
            } else {
                pending.extend(inst.reads());
            }
        }
    }
    let mut needed = graph.per_reg(false);
    while let Some(reg) = pending.pop() {
        needed[reg] = true;
        match makers[reg].take() {
            Some((block, Maker::Inst(index))) => pending.extend(graph.blocks[block].insts[index as usize].reads()),
            Some((block, Maker::Phi(index))) => {
                pending.extend(graph.blocks[block].phis[index as usize].inputs.iter().filter_map(|(_, arg)| arg.reg()));
            }
            None => {}
        }
    }
    for &block in &graph.order {
        let block = &mut graph.blocks[block];
        block.phis.retain(|phi| needed[phi.out]);
        block.insts.retain(|inst| !inst.effect().is_removable() || inst.outs.iter().any(|&out| needed[out]));
    }
}
