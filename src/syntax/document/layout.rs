use std::borrow::Cow;

use super::{Document, NodeId};
use crate::base::limits::MAX_POINTER_BYTES;
use crate::base::text::Span;

/// Where one node stands in the text.
#[derive(Clone)]
pub struct Spans {
    key: [u32; 2],
    value: [u32; 2],
}

impl Spans {
    pub fn new(key: Option<Span>, value: Span) -> Self {
        let pack = |span: Span| [span.start as u32, span.end as u32];
        Self { key: pack(key.unwrap_or(value.start..value.start)), value: pack(value) }
    }

    pub fn extend_to(&mut self, end: usize) {
        self.value[1] = end as u32;
    }

    pub fn key(&self) -> Option<Span> {
        Some(self.key[0] as usize..self.key[1] as usize).filter(|span| !span.is_empty())
    }

    pub fn value(&self) -> Span {
        self.value[0] as usize..self.value[1] as usize
    }

    /// The key, if there is one, and the value.
    pub fn whole(&self) -> Span {
        self.key[0] as usize..self.value[1] as usize
    }
}

/// Where each node of a document stands, in the text and in the tree.
pub struct Layout<'a> {
    document: &'a Document<'a>,
    spans: Cow<'a, [Spans]>,
    /// The nodes at each depth, in order. Siblings are neighbours here, and a parent is the last node before its
    /// child in the level above.
    levels: Vec<Vec<NodeId>>,
    /// The nodes in the order of the text, where the tree has another.
    by_start: Option<Vec<NodeId>>,
}

/// One step down from the root.
#[derive(Clone, Copy)]
struct Step<'a> {
    parent: NodeId,
    id: NodeId,
    /// The siblings before it.
    earlier: &'a [NodeId],
}

impl<'a> Layout<'a> {
    /// `spans` has one entry for each node, in order.
    pub fn new(document: &'a Document<'a>, spans: Cow<'a, [Spans]>) -> Self {
        let mut counts = Vec::new();
        for (depth, _) in depths(document) {
            counts.resize(counts.len().max(depth + 1), 0);
            counts[depth] += 1;
        }
        let mut levels: Vec<Vec<NodeId>> = counts.into_iter().map(Vec::with_capacity).collect();
        depths(document).for_each(|(depth, id)| levels[depth].push(id));
        Self { document, spans, levels, by_start: None }
    }

    /// For a syntax in which the members of an object may lie anywhere in the text.
    pub fn scattered(document: &'a Document<'a>, spans: &'a [Spans]) -> Self {
        let mut ids: Vec<NodeId> = (0..spans.len() as u32).map(NodeId).collect();
        ids.sort_by_key(|id| spans[id.index()].whole().start);
        Self { by_start: Some(ids), ..Self::new(document, spans.into()) }
    }

    /// The way to a node. The trees that follow the root's lie below the root, each as if it were the first there.
    fn steps_to(&self, target: NodeId) -> impl Iterator<Item = Step<'_>> {
        let mut above = None;
        let steps = self.levels.iter().map_while(move |level| {
            let so_far = level[..level.partition_point(|&id| id <= target)].split_last();
            let (&id, before) = so_far.filter(|_| above != Some(target))?;
            let first = above.map_or(before.len(), |parent| before.partition_point(|&id| id < parent));
            Some(Step { parent: above.replace(id).unwrap_or(NodeId::ROOT), id, earlier: &before[first..] })
        });
        steps.filter(|step| step.id != NodeId::ROOT)
    }

    pub fn document(&self) -> &'a Document<'a> {
        self.document
    }

    pub fn spans(&self, id: NodeId) -> &Spans {
        &self.spans[id.index()]
    }

    pub fn parent(&self, id: NodeId) -> NodeId {
        self.steps_to(id).last().map_or(NodeId::ROOT, |step| step.parent)
    }

    pub fn previous_sibling(&self, id: NodeId) -> Option<NodeId> {
        self.steps_to(id).last()?.earlier.last().copied()
    }

    pub fn next_sibling(&self, id: NodeId) -> Option<NodeId> {
        let end_of = |id: NodeId| id.0 + self.document.slots[id.index()].size;
        (end_of(id) < end_of(self.parent(id))).then_some(NodeId(end_of(id)))
    }

    /// Whether the node is the top of one of the trees that follow the root's.
    pub fn is_a_later_tree(&self, id: NodeId) -> bool {
        self.parent(id) == NodeId::ROOT && id.0 >= self.document.slots[0].size
    }

    /// The innermost node that holds `offset`.
    pub fn node_at(&self, offset: usize) -> NodeId {
        if let Some(ids) = &self.by_start {
            let started = &ids[..ids.partition_point(|&id| self.spans(id).whole().start <= offset)];
            return started
                .last()
                .copied()
                .filter(|&id| self.spans(id).whole().end > offset)
                .unwrap_or(NodeId::ROOT);
        }
        let started = self.spans.partition_point(|spans| spans.whole().start <= offset);
        let above = self.steps_to(NodeId(started.saturating_sub(1) as u32)).map(|step| step.id);
        above.filter(|&id| self.spans(id).whole().end > offset).last().unwrap_or(NodeId::ROOT)
    }

    /// The JSON Pointer (RFC 6901) to a node or, if that is too long, to the nearest one above it.
    pub fn pointer(&self, id: NodeId) -> String {
        let mut pointer = String::new();
        for Step { id, earlier, .. } in self.steps_to(id) {
            match self.document.node(id).key() {
                Some(key) if pointer.len() + key.len() > MAX_POINTER_BYTES => break,
                Some(key) => pointer += &format!("/{}", key.replace('~', "~0").replace('/', "~1")),
                None => pointer += &format!("/{}", earlier.len()),
            }
        }
        pointer
    }
}

fn depths(document: &Document) -> impl Iterator<Item = (usize, NodeId)> {
    let mut ends = Vec::new();
    document.slots.iter().zip(0..).map(move |(slot, id)| {
        while ends.pop_if(|end| *end <= id).is_some() {}
        ends.push(id + slot.size);
        (ends.len() - 1, NodeId(id))
    })
}
