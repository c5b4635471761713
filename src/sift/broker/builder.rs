//! Makes a catalog of the files of a folder.

use fluent_uri::Uri;
use fluent_uri::pct_enc::EString;
use fluent_uri::pct_enc::encoder::Path;
use serde::{Deserialize, Serialize};

use super::analysis::{self, MANIFEST_FILE};
use super::offer::{self, File, Offer};
use super::{Catalog, names, versions};
use crate::base::index::Index;
use crate::base::range::ordered_version;
use crate::base::text::phrase::quote;
use crate::base::{Misuse, paths};
use crate::hosts::paths::SKILL_FILE;
use crate::rank::Ranking;

#[derive(Deserialize, Default)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct CatalogOptions {
    /// The ids of the artifacts that a person has reviewed.
    pub verified: Vec<String>,
    /// Where the files are, for `source_url`. The default is `file:///`.
    pub base_url: Option<String>,
    /// When the files were read, as in RFC 3339.
    pub scanned_at: Option<String>,
}

/// A skill or a capability that is not offered.
#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Skipped {
    pub path: String,
    pub reason: String,
}

#[derive(Default)]
pub struct CatalogBuilder {
    files: Vec<File>,
}

impl CatalogBuilder {
    /// Whether a file of this name makes its folder an artifact.
    pub fn is_definition(name: &str) -> bool {
        name == SKILL_FILE || name == MANIFEST_FILE
    }

    /// What `add` needs of a file. For a SKILL.md, `neighbours` has the paths of the files below its folder.
    pub fn analyze(path: &str, content: &[u8], neighbours: &[&str]) -> Vec<u8> {
        analysis::analyze(&paths::tidy(path), content, neighbours)
    }

    pub fn add(&mut self, path: &str, sha256: String, size: usize, analysis: Vec<u8>) {
        self.files.push(File {
            number: self.files.len(),
            path: paths::tidy(path).into(),
            sha256,
            size,
            analysis,
        });
    }

    pub fn finish(self, options: &CatalogOptions) -> Result<Catalog, Misuse> {
        let base_url = options.base_url.as_deref().unwrap_or("file:///");
        Uri::parse(base_url).map_err(|_| Misuse(format!("The baseUrl {} is not a URL", quote(base_url))))?;
        let mut files = self.files;
        files.sort_by(|a, b| a.path.cmp(&b.path));
        let mut offers = read_offers(&files);
        order_by_id(&mut offers);
        versions::withhold_unmet(&mut offers);
        let withheld = offers.iter().filter(|offer| !offer.fault.is_empty());
        let mut skipped: Vec<Skipped> =
            withheld.map(|offer| Skipped { path: offer.path.clone(), reason: offer.fault.clone() }).collect();
        skipped.sort_by(|a, b| a.path.cmp(&b.path));
        offers.retain(|offer| !offer.artifact.id.is_empty());
        let offered = offers.iter().filter(|offer| offer.fault.is_empty());
        let offered = Index::new(offered.map(|offer| paths::parent(&offer.path)));
        files.retain(|file| lies_in(&offered, file));
        files.iter_mut().for_each(|file| file.analysis = Vec::new());

        for Offer { artifact, path, .. } in &mut offers {
            let mut encoded = EString::<Path>::new();
            encoded.encode_str::<Path>(path);
            artifact.source_url = format!("{}/{encoded}", base_url.strip_suffix('/').unwrap_or(base_url));
            artifact.trust.verified = options.verified.contains(&artifact.id);
            artifact.trust.scanned_at.clone_from(&options.scanned_at);
            if artifact.name.is_empty() {
                artifact.name.clone_from(&artifact.id);
            }
        }
        let entries = one_of_each_id(&offers);
        let words: Vec<_> = entries.iter().map(|&at| std::mem::take(&mut offers[at].words)).collect();
        Ok(Catalog {
            ranking: Ranking::new(entries.iter().map(|&at| offers[at].artifact.id.as_str()).zip(words)),
            entries,
            by_hash: Index::new(files.iter().map(|file| file.sha256.clone())),
            offers,
            files,
            skipped,
        })
    }
}

fn read_offers(files: &[File]) -> Vec<Offer> {
    let named = |name| files.iter().filter(move |file| paths::file_name(&file.path) == name);
    let capabilities = Index::new(named(MANIFEST_FILE).map(|file| paths::parent(&file.path)));
    let skills = named(SKILL_FILE).filter(|file| !lies_in(&capabilities, file));
    let mut offers: Vec<Offer> = skills.map(|file| offer::of_skill(file, files)).collect();
    names::assign(&mut offers, files);
    for file in named(MANIFEST_FILE) {
        let mut offer = offer::of_capability(file, files);
        // A malformed id could be that of a skill.
        if !offer.artifact.id.contains('/') {
            offer.artifact.id.clear();
        }
        offers.push(offer);
    }
    offers
}

fn lies_in(folders: &Index<&str>, file: &File) -> bool {
    let mut ends = [0].into_iter().chain(file.path.match_indices('/').map(|(slash, _)| slash));
    ends.any(|end| folders.contains(&&file.path[..end]))
}

/// The highest version comes first. Of two folders with one version, the first that is sound is offered.
fn order_by_id(offers: &mut [Offer]) {
    let version = |offer: &Offer| ordered_version(offer.version());
    let order =
        |a: &Offer, b: &Offer| a.artifact.id.cmp(&b.artifact.id).then_with(|| version(b).cmp(&version(a)));
    offers.sort_by(order);
    let mut kept: Option<usize> = None;
    for at in 0..offers.len() {
        match kept.filter(|&kept| order(&offers[kept], &offers[at]).is_eq()) {
            Some(kept) => {
                let cause = format!("{} is offered under the same id and version", quote(&offers[kept].path));
                offers[at].withhold(&cause);
            }
            None => kept = offers[at].fault.is_empty().then_some(at),
        }
    }
}

/// The highest version that is offered, or else the highest.
fn one_of_each_id(offers: &[Offer]) -> Vec<usize> {
    let (mut entries, mut at) = (Vec::new(), 0);
    while let Some(Offer { artifact, .. }) = offers.get(at) {
        entries.push(versions::offered(offers, &artifact.id).first().copied().unwrap_or(at));
        at = offer::positions(offers, &artifact.id).end;
    }
    entries
}
