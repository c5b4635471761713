//! The writes that install a selection.

use std::collections::BTreeMap;

use super::offer::{file_at, files_in, positions};
use super::query::objection_to;
use super::{Catalog, names, read_request, versions};
use crate::base::{Misuse, paths};
use crate::formats::Kind;
use crate::hosts::SkillHost;
use crate::hosts::paths::CAPABILITIES_FOLDER;
use crate::hosts::paths::SKILL_FILE;
use crate::sift::protocol::{ArtifactType, InstallRequest, InstallStep};
use crate::syntax::json;

/// With the name that its content must be `renamed` to, and the hash of its capability's manifest. Either may be empty.
pub type Step = (InstallStep, String, String);

impl Catalog {
    /// Answers an `InstallRequest`, or gives the id that is unknown.
    pub fn install(&self, request_json: &str) -> Result<Result<Vec<Step>, String>, Misuse> {
        let InstallRequest { plan_id, artifact_ids, host } =
            read_request(request_json, Kind::SiftInstallRequest)?;
        let mut wanted: Vec<(&str, &str)> =
            plan_id.split(',').skip(1).filter_map(|pin| pin.split_once('@')).collect();
        let has = |id, version| {
            versions::offered(&self.offers, id).iter().any(|&at| self.offers[at].version() == version)
        };
        if let Some((id, version)) = wanted.iter().find(|(id, version)| !has(id, *version)) {
            return Ok(Err(format!("{id}@{version}")));
        }
        let (mut listed, mut taken, pins) = (Vec::new(), BTreeMap::new(), wanted.len());
        for id in &artifact_ids {
            let Some(&at) = versions::offered(&self.offers, id).first() else { return Ok(Err(id.clone())) };
            if !self.offers[at].is_capability() {
                taken.insert(id.clone(), 1);
            } else if wanted[..pins].iter().all(|(pinned, _)| pinned != id) {
                wanted.push((id, ""));
            }
            listed.push(at);
        }
        let chosen = versions::choose(&self.offers, &wanted).map_err(Misuse)?;

        let host = host.map(SkillHost::from);
        let skills = host.unwrap_or(SkillHost::Generic).profile().skills[0];
        let (mut steps, mut is_done) = (Vec::new(), vec![false; self.offers.len()]);
        for (id, highest) in artifact_ids.iter().zip(listed) {
            let at = positions(&self.offers, id).find(|at| chosen.contains(at)).unwrap_or(highest);
            let offer = &self.offers[at];
            if objection_to(offer, host).is_some() {
                return Ok(Err(id.clone()));
            }
            if std::mem::replace(&mut is_done[at], true) {
                continue;
            }
            let manifest = file_at(&self.files, &offer.path).filter(|_| offer.is_capability());
            let manifest = manifest.map_or("", |file| &file.sha256);
            let mut copy = |from: &str, to: String, new_name: &str| {
                for (path, file) in files_in(&self.files, from) {
                    let step = InstallStep {
                        artifact_id: id.clone(),
                        method: "file_write",
                        target: Some(format!("{to}/{path}")),
                        content_url: None,
                        sha256: Some(file.sha256.clone()),
                        command: None,
                    };
                    steps.push((
                        step,
                        if path == SKILL_FILE { new_name.into() } else { String::new() },
                        manifest.into(),
                    ));
                }
            };
            for skill in &offer.skills {
                let mut name = names::valid_name(&skill.name, &skill.folder);
                if !offer.is_capability() {
                    name.clone_from(id);
                } else if taken.insert(name.clone(), 1).is_some() {
                    name = names::qualified(&name, id, &mut taken);
                }
                let keeps_name = name == skill.name || host.is_some_and(|host| host.profile().goes_by_folder);
                copy(&skill.folder, format!("{skills}/{name}"), if keeps_name { "" } else { &name });
            }
            // The protocol has no field for permissions, so only a manifest among the files can tell a client of them.
            let asks =
                json::peek(offer.manifest.as_bytes(), |root| root.each("permissions").next().is_some());
            if offer.artifact.r#type == ArtifactType::Plugin || asks == Some(true) {
                copy(paths::parent(&offer.path), format!("{CAPABILITIES_FOLDER}/{id}"), "");
            }
        }
        Ok(Ok(steps))
    }
}
