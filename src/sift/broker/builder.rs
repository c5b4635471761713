//! Makes a catalog of the files of a folder.

use fluent_uri::Uri;
use fluent_uri::pct_enc::EString;
use fluent_uri::pct_enc::encoder::Path;
use serde::{Deserialize, Serialize};

use super::Catalog;
use super::offer::{self, File, MANIFEST_FILE, Offer, SKILL_FILE};
use super::ranking::Ranking;
use crate::base::index::{Index, sort_by, sort_by_text};
use crate::base::range::{self, ordered_version};
use crate::base::text::phrase::quote;
use crate::base::{Digest, Misuse, paths};
use crate::check::{Options, Run};
use crate::sift::selection::blockers;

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

    pub fn add(&mut self, path: &str, content: &[u8]) {
        let mut digest = Digest::default();
        digest.update(content);
        self.files.push(File {
            number: self.files.len(),
            path: paths::tidy(path).into(),
            sha256: digest.hex(),
            size: content.len(),
            findings: match Self::is_definition(paths::file_name(path)) {
                true => Vec::new(),
                false => Run { path, ..Run::new(&Options::default()) }.companion(content).diagnostics,
            },
            content: if Self::is_definition(paths::file_name(path)) { content.into() } else { Vec::new() },
        });
    }

    pub fn finish(self, options: &CatalogOptions) -> Result<Catalog, Misuse> {
        let base_url = options.base_url.as_deref().unwrap_or("file:///");
        Uri::parse(base_url).map_err(|_| Misuse(format!("The baseUrl {} is not a URL", quote(base_url))))?;
        let mut files = self.files;
        sort_by_text(&mut files, |file| &file.path);
        let mut skipped = Vec::new();
        let mut offers = read_offers(&files, &mut skipped);
        keep_one_of_each_id(&mut offers, &mut skipped);
        keep_installable(&mut offers, &mut skipped);
        sort_by_text(&mut skipped, |skipped| &skipped.path);
        let offered = Index::new(offers.iter().map(|offer| paths::parent(&offer.path)));
        files.retain(|file| lies_in(&offered, file));
        files.iter_mut().for_each(|file| file.content = Vec::new());

        for Offer { artifact, path, .. } in &mut offers {
            let mut encoded = EString::<Path>::new();
            encoded.encode_str::<Path>(path);
            artifact.source_url = format!("{}/{encoded}", base_url.strip_suffix('/').unwrap_or(base_url));
            artifact.trust.verified = options.verified.contains(&artifact.id);
            artifact.trust.scanned_at.clone_from(&options.scanned_at);
        }
        Ok(Catalog {
            requires: requirements(&offers),
            tokens: offers.iter().map(|offer| offer.artifact.tokens_est as f64).collect(),
            ranking: Ranking::new(&offers),
            by_hash: Index::new(files.iter().map(|file| file.sha256.clone())),
            offers,
            files,
            skipped,
        })
    }
}

fn read_offers(files: &[File], skipped: &mut Vec<Skipped>) -> Vec<Offer> {
    let named = |name| files.iter().filter(move |file| paths::file_name(&file.path) == name);
    let capabilities = Index::new(named(MANIFEST_FILE).map(|file| paths::parent(&file.path)));
    let skills = named(SKILL_FILE)
        .filter(|file| !lies_in(&capabilities, file))
        .map(|file| (file, offer::of_skill(file, files)));
    let mut offers = Vec::new();
    for (file, offer) in
        skills.chain(named(MANIFEST_FILE).map(|file| (file, offer::of_capability(file, files))))
    {
        match offer {
            Ok(offer) => offers.push(offer),
            Err(reason) => skipped.push(Skipped { path: file.path.clone(), reason }),
        }
    }
    offers
}

fn lies_in(folders: &Index<&str>, file: &File) -> bool {
    let mut ends = [0].into_iter().chain(file.path.match_indices('/').map(|(slash, _)| slash));
    ends.any(|end| folders.contains(&&file.path[..end]))
}

/// The highest version, and then the first path.
fn keep_one_of_each_id(offers: &mut Vec<Offer>, skipped: &mut Vec<Skipped>) {
    let version = |offer: &Offer| ordered_version(&offer.version);
    sort_by(offers, |a, b| a.artifact.id.cmp(&b.artifact.id).then_with(|| version(b).cmp(&version(a))));
    offers.dedup_by(|other, kept| {
        let is_repeat = other.artifact.id == kept.artifact.id;
        if is_repeat {
            let reason = format!("{} is offered under the same id", quote(&kept.path));
            skipped.push(Skipped { path: other.path.clone(), reason });
        }
        is_repeat
    });
}

fn keep_installable(offers: &mut Vec<Offer>, skipped: &mut Vec<Skipped>) {
    let unmet = |offer: &Offer| {
        offer.artifact.requires.iter().zip(&offer.ranges).find_map(|(id, range)| {
            let problem = match offer::position(offers, id).map(|at| &offers[at].version) {
                Some(version) if range::admits(range, version) => return None,
                Some(version) => format!("the catalog has {version}"),
                None => "the catalog does not offer it".into(),
            };
            Some(format!("It depends on {id} {}, and {problem}", quote(range)))
        })
    };
    let mut reasons: Vec<Option<String>> = offers.iter().map(unmet).collect();
    let blockers =
        blockers(&requirements(offers), (0..offers.len()).filter(|&at| reasons[at].is_some()).collect());
    for (reason, (first, _)) in
        reasons.iter_mut().zip(blockers).filter_map(|(reason, blocker)| Some((reason, blocker?)))
    {
        reason.get_or_insert_with(|| {
            format!("It depends on {}, which is not offered", offers[first].artifact.id)
        });
    }
    let mut reasons = reasons.into_iter();
    offers.retain(|offer| {
        let Some(reason) = reasons.next().flatten() else { return true };
        skipped.push(Skipped { path: offer.path.clone(), reason });
        false
    });
}

fn requirements(offers: &[Offer]) -> Vec<Vec<usize>> {
    let of =
        |offer: &Offer| offer.artifact.requires.iter().filter_map(|id| offer::position(offers, id)).collect();
    offers.iter().map(of).collect()
}
