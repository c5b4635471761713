//! Any bytes as what capsift keeps for itself: a configuration, a baseline and the record of an install. They are also
//! a manifest to install, and a skill or a manifest for a catalog.

#![no_main]

use capsift::{Baseline, CatalogBuilder, InstallSettings, Installation, Places};
use capsift_fuzz::stays_inside;

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    capsift::read_config(source);
    capsift::read_guest_config(source);
    if let Ok(text) = Baseline::read(source).map(|baseline| baseline.to_text()) {
        assert_eq!(Baseline::read(text.as_bytes()).map(|baseline| baseline.to_text()).ok(), Some(text));
    }

    let skills = vec![".agents/skills".to_owned()];
    let places = Places {
        capabilities: ".agents/capabilities".into(),
        all_skills: skills.clone(),
        skills,
        ..Places::default()
    };
    let mut installation =
        Installation::new(InstallSettings { places, ..Default::default() }, source, source).unwrap();
    _ = installation.add(source, true);
    installation.audit("a", "SKILL.md", "", source);
    installation.attributes(".agents", source);
    installation.plan();
    for folder in installation.folders() {
        assert!(folder.starts_with(".agents/") && stays_inside(folder), "{folder}");
    }

    let path = if source.starts_with(b"{") { "any/capability.json" } else { "any/SKILL.md" };
    let mut catalog = CatalogBuilder::default();
    catalog.add(path, "0".repeat(64), source.len(), CatalogBuilder::analyze(path, source, &[]));
    _ = catalog.finish(&Default::default());
});
