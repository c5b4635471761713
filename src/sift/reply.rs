//! A broker's reply is a list in an envelope, and a fault in one item does not spoil the others.

use bumpalo::Bump;

use crate::base::diagnostics::{Diagnostic, Findings, Place};
use crate::check::safety;
use crate::syntax::document::{Layout, Node};
use crate::syntax::json::codes::HALF_CHARACTER;
use crate::syntax::json::{self, Json};

pub struct Item<'a> {
    pub node: Node<'a>,
    /// The first error in it.
    pub fault: Option<String>,
}

/// A broker may cut a summary inside an emoji. That is a fault of its item, and not of the reply.
pub fn read<'a>(source: &'a [u8], arena: &'a Bump) -> Result<(Json<'a>, Findings<'static>), Vec<Diagnostic>> {
    let json = json::read_whole(source, arena, &[&HALF_CHARACTER])?;
    let mut out = Findings::tracking_faults();
    for node in json.garbled() {
        out.add(HALF_CHARACTER.at(node, "A text holds only half of a character"));
    }
    safety::check_json(json.source, None, &mut out);
    Ok((json, out))
}

/// The items under `key` of a reply that has been checked into `out`, and the first error outside them.
pub fn items<'a>(reply: &'a Json, key: &str, out: &mut Findings) -> (Vec<Item<'a>>, Option<String>) {
    let list = reply.root().member(key).filter(|list| list.is_list());
    let mut items: Vec<Item> =
        list.into_iter().flat_map(Node::children).map(|node| Item { node, fault: None }).collect();
    let mut of_envelope = None;
    let layout = std::cell::LazyCell::new(|| Layout::new(&reply.document, reply.spans()));
    for (place, message) in out.take_faults() {
        let id = match place {
            Place::Value(id) | Place::Key(id) | Place::Within(id, _) => id,
            Place::Source(span) => layout.node_at(span.start),
        };
        let started = items.partition_point(|item| item.node.id() <= id);
        let owner = items[..started].last_mut().filter(|item| item.node.holds(id));
        owner.map_or(&mut of_envelope, |item| &mut item.fault).get_or_insert(message);
    }
    (items, of_envelope)
}

/// The member that a host will read under `key`. To rules, a misspelt key would stand for it too.
pub fn field<'a>(object: Node<'a>, key: &str) -> Option<Node<'a>> {
    object.get(key).filter(|member| member.sound_key().is_some())
}
