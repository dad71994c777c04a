//! The flame graph: call stacks merged by function, with the rows that allocate as its leaves.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hashbrown::HashMap;
use serde::Serialize;

use crate::report::stats::{Frame, Site, Stack, Stats};

/// A box of the graph. The first stands for everything, and a parent comes before its children.
#[derive(Serialize)]
pub struct Node<'s> {
    name: String,
    parent: usize,
    kind: Kind,
    /// For a leaf, its row in the table of sites.
    row: Option<usize>,
    #[serde(flatten)]
    amount: Amount,
    /// The line of its parent that accounts for most of it.
    called_at: Option<Line<'s>>,
    /// Its own lines, most objects first.
    lines: Vec<Share<'s>>,
}

#[derive(Serialize, Clone, Copy, PartialEq, Eq, Hash)]
#[serde(rename_all = "lowercase")]
enum Kind {
    User,
    Library,
    Site,
}

#[derive(Serialize, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Amount {
    objects: u64,
    bytes: u64,
}

#[derive(Serialize, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Line<'s> {
    file: &'s str,
    line: u32,
}

#[derive(Serialize)]
struct Share<'s> {
    #[serde(flatten)]
    line: Line<'s>,
    #[serde(flatten)]
    amount: Amount,
}

#[derive(Default)]
struct Builder<'s> {
    nodes: Vec<Node<'s>>,
    indices: HashMap<(usize, String, Option<usize>), usize>,
    /// For each node, its amount by the line of its parent.
    entries: Vec<BTreeMap<Line<'s>, Amount>>,
}

/// `row_of` has the row in the table for each site that `stacks` name.
pub fn graph<'s>(title: &str, stats: &'s Stats, stacks: &[Stack], row_of: &BTreeMap<usize, usize>) -> Vec<Node<'s>> {
    let amount_of = |stack: &Stack| Amount { objects: stack.heap_objects, bytes: stack.heap_bytes };
    let (mut below, mut total) = (vec![Amount::default(); stats.calls.len()], Amount::default());
    for stack in stacks {
        total.add(amount_of(stack));
        stack.call.into_iter().for_each(|call| below[call].add(amount_of(stack)));
    }
    for (index, call) in stats.calls.iter().enumerate().rev() {
        let amount = below[index];
        call.caller.into_iter().for_each(|caller| below[caller].add(amount));
    }
    let frame_of = |call: usize| &stats.frames[stats.calls[call].frame];
    let (mut builder, mut node_of) = (Builder::default(), vec![0; stats.calls.len()]);
    // The root gets no entry among the indices, since it is its own parent.
    builder.push(0, title.to_owned(), Kind::Library, None);
    builder.nodes[0].amount = total;
    for (index, call) in stats.calls.iter().enumerate().filter(|&(index, _)| below[index].objects > 0) {
        let Frame { function, own, .. } = frame_of(index);
        let kind = if *own { Kind::User } else { Kind::Library };
        let node = builder.child(call.caller.map_or(0, |caller| node_of[caller]), function.clone(), kind, None);
        builder.charge(node, call.caller.map(frame_of), below[index]);
        node_of[index] = node;
    }
    for stack in stacks {
        let (parent, frame) = (stack.call.map_or(0, |call| node_of[call]), stack.call.map(frame_of));
        let name = leaf_name(&stats.sites[stack.site].site, frame);
        let node = builder.child(parent, name, Kind::Site, Some(row_of[&stack.site]));
        builder.charge(node, frame, amount_of(stack));
    }
    builder.finish()
}

/// A library's sites have no description, so they go by their line.
fn leaf_name(site: &Site, frame: Option<&Frame>) -> String {
    match (&site.inside, frame.filter(|frame| frame.position.line > 0)) {
        (None, _) => site.text.clone(),
        (Some(_), Some(Frame { position, .. })) => {
            format!("{}:{}", position.file.rsplit('/').next().unwrap_or_default(), position.line)
        }
        (Some(_), None) => "allocation".to_owned(),
    }
}

impl Amount {
    fn add(&mut self, more: Self) {
        self.objects += more.objects;
        self.bytes += more.bytes;
    }
}

impl<'s> Builder<'s> {
    fn push(&mut self, parent: usize, name: String, kind: Kind, row: Option<usize>) {
        self.nodes.push(Node {
            name,
            parent,
            kind,
            row,
            amount: Amount::default(),
            called_at: None,
            lines: Vec::new(),
        });
        self.entries.push(BTreeMap::new());
    }

    fn child(&mut self, parent: usize, name: String, kind: Kind, row: Option<usize>) -> usize {
        let index = *self.indices.entry((parent, name.clone(), row)).or_insert(self.nodes.len());
        if index == self.nodes.len() {
            self.push(parent, name, kind, row);
        }
        index
    }

    /// `from` is the place in the node's parent that leads to it.
    fn charge(&mut self, node: usize, from: Option<&'s Frame>, amount: Amount) {
        self.nodes[node].amount.add(amount);
        if let Some(Frame { position, .. }) = from.filter(|frame| frame.position.line > 0) {
            self.entries[node].entry(Line { file: &position.file, line: position.line }).or_default().add(amount);
        }
    }

    fn finish(mut self) -> Vec<Node<'s>> {
        let mut lines = vec![BTreeMap::<Line, Amount>::new(); self.nodes.len()];
        for (node, entries) in self.nodes.iter_mut().zip(&self.entries) {
            node.called_at = entries.iter().max_by_key(|(_, amount)| **amount).map(|(&line, _)| line);
            entries.iter().for_each(|(&line, &amount)| lines[node.parent].entry(line).or_default().add(amount));
        }
        for (node, lines) in self.nodes.iter_mut().zip(lines) {
            node.lines = lines.into_iter().map(|(line, amount)| Share { line, amount }).collect();
            node.lines.sort_by_key(|share| Reverse(share.amount));
        }
        self.nodes
    }
}
