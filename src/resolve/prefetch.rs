//! Which ids to fetch from a remote registry, so that the search seldom has to run twice.
//!
//! It first follows only the version that each range would prefer. If the search then needs more, it
//! follows every version that is in some range, after which nothing can be missing. The hints of a failure try
//! versions outside the required ranges, and may need a third round.

use std::collections::{BTreeMap, BTreeSet};

use super::search::any_version;
use super::{Registry, Request};
use crate::base::{Misuse, range};
use crate::check::models::read_lock;
use crate::formats::capability::Manifest;
use crate::formats::capability_lock::dependencies_of;
use crate::syntax::json;

pub struct Prefetch {
    request: Request,
    locked: BTreeMap<String, String>,
    is_thorough: bool,
    /// Whether the ranges of the request stand for any version.
    is_for_hints: bool,
    /// Pairs of an id and a range.
    pending: Vec<(String, String)>,
    seen_ranges: BTreeSet<(String, String)>,
    /// For each manifest that has been read, whether it suits the host.
    usable: BTreeMap<(String, usize), bool>,
}

impl Prefetch {
    pub fn new(request: Request, is_thorough: bool) -> Result<Self, Misuse> {
        request.verify()?;
        let lock = request.lock.as_ref().and_then(|text| read_lock(text.as_bytes()).ok());
        let pins =
            lock.into_iter().flat_map(|lock| lock.capabilities).filter(|(id, _)| !request.upgrades(id));
        let mut pending: Vec<_> = request.dependencies.clone().into_iter().collect();
        let mut locked = BTreeMap::new();
        for (id, pin) in pins {
            // They stand in for those of a locked manifest that has changed or is gone.
            pending.extend(pin.dependencies.into_iter().filter(|_| is_thorough));
            locked.insert(id, pin.version);
        }
        Ok(Self {
            request,
            locked,
            is_thorough,
            is_for_hints: false,
            pending,
            seen_ranges: BTreeSet::new(),
            usable: BTreeMap::new(),
        })
    }

    pub fn for_hints(request: Request) -> Result<Self, Misuse> {
        Ok(Self { is_for_hints: true, ..Self::new(request, true)? })
    }

    /// The ids that are needed and have not arrived. None are left when the search can start.
    pub fn wanted(&mut self, registry: &dyn Registry) -> Vec<String> {
        let mut waiting = Vec::new();
        while let Some((id, wanted)) = self.pending.pop() {
            match registry.versions(&id) {
                None => waiting.push((id, wanted)),
                Some(versions) if self.seen_ranges.insert((id.clone(), wanted.clone())) => {
                    let is_open = self.is_for_hints && self.request.dependencies.get(&id) == Some(&wanted);
                    let wanted = if is_open { any_version(&versions) } else { wanted };
                    self.follow(&id, &wanted, &versions, registry)
                }
                Some(_) => {}
            }
        }
        self.pending = waiting;
        let ids: BTreeSet<&String> = self.pending.iter().map(|(id, _)| id).collect();
        ids.into_iter().cloned().collect()
    }

    fn follow(&mut self, id: &str, wanted: &str, versions: &[String], registry: &dyn Registry) {
        let Some(range) = range::parse(wanted) else { return };
        let readable = versions
            .iter()
            .enumerate()
            .filter_map(|(position, text)| Some((position, range::exact_version(text)?)));
        let mut matching: Vec<_> = readable.filter(|(_, version)| range.satisfies(version)).collect();
        let is_locked = |position: usize| self.locked.get(id) == Some(&versions[position]);
        matching.sort_by(|a, b| (is_locked(b.0), &b.1).cmp(&(is_locked(a.0), &a.1)));
        for (position, _) in matching {
            let is_usable = *self.usable.entry((id.into(), position)).or_insert_with(|| {
                let text = registry.manifest(id, position);
                let read = json::peek(text.as_bytes(), |manifest| {
                    super::fit::obstacle(&Manifest::of(manifest), &self.request)
                        .is_none()
                        .then(|| dependencies_of(manifest))
                });
                let Some(dependencies) = read.flatten() else { return false };
                // An id becomes part of a path or a URL.
                self.pending.extend(dependencies.into_iter().filter(|(id, _)| super::is_capability_id(id)));
                true
            });
            if is_usable && !self.is_thorough {
                break;
            }
        }
    }
}
