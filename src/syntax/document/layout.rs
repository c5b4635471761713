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
    spans: Vec<Spans>,
    links: Vec<Link>,
}

#[derive(Clone, Copy)]
struct Link {
    parent: NodeId,
    /// The sibling before, or the parent if there is none.
    previous: NodeId,
    position: u32,
}

impl<'a> Layout<'a> {
    /// `spans` has one entry for each node, in order.
    pub fn new(document: &'a Document<'a>, spans: Vec<Spans>) -> Self {
        let count = document.node_count();
        let mut links = vec![Link { parent: NodeId::ROOT, previous: NodeId::ROOT, position: 0 }; count];
        for parent in (0..count as u32).map(NodeId) {
            let mut previous = parent;
            for (child, position) in document.node(parent).all_children().zip(0..) {
                links[child.id().index()] = Link { parent, previous, position };
                previous = child.id();
            }
        }
        Self { document, spans, links }
    }

    pub fn document(&self) -> &'a Document<'a> {
        self.document
    }

    pub fn spans(&self, id: NodeId) -> &Spans {
        &self.spans[id.index()]
    }

    pub fn parent(&self, id: NodeId) -> NodeId {
        self.links[id.index()].parent
    }

    pub fn previous_sibling(&self, id: NodeId) -> Option<NodeId> {
        Some(self.links[id.index()]).filter(|link| link.position > 0).map(|link| link.previous)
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
        let started = self.spans.partition_point(|spans| spans.whole().start <= offset);
        let mut id = NodeId(started.saturating_sub(1) as u32);
        while id != NodeId::ROOT && self.spans(id).whole().end <= offset {
            id = self.parent(id);
        }
        id
    }

    /// The JSON Pointer (RFC 6901) to a node or, if that is too long, to the nearest one above it.
    pub fn pointer(&self, id: NodeId) -> String {
        let path: Vec<NodeId> =
            std::iter::successors(Some(id), |&id| (id != NodeId::ROOT).then(|| self.parent(id)))
                .take_while(|&id| id != NodeId::ROOT)
                .collect();
        let mut pointer = String::new();
        for id in path.into_iter().rev() {
            match self.document.node(id).key() {
                Some(key) if pointer.len() + key.len() > MAX_POINTER_BYTES => break,
                Some(key) => pointer += &format!("/{}", key.replace('~', "~0").replace('/', "~1")),
                None => pointer += &format!("/{}", self.links[id.index()].position),
            }
        }
        pointer
    }
}
