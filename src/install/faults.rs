//! Where a lock of capabilities says other than the manifests that it pins, or than the project asks for.

use std::collections::BTreeMap;

use crate::formats::capability_lock::{Permission, Pin};

pub type Pins = BTreeMap<String, Pin>;

/// `right` is what resolving gives from the pinned manifests alone. Each fault is a sentence.
pub fn lock_faults(own: &Pins, right: &Pins) -> Vec<String> {
    let lacking = right.keys().filter(|id| !own.contains_key(*id)).map(|id| format!("It lacks {id}."));
    let of_pins = own.iter().flat_map(|(id, pin)| match right.get(id) {
        Some(right) => of_pin(id, pin, right),
        None => vec![format!("It has {id}, which nothing needs.")],
    });
    lacking.chain(of_pins).collect()
}

fn of_pin(id: &str, own: &Pin, right: &Pin) -> Vec<String> {
    let only_in = |one: &Pin, other: &Pin| -> Vec<String> {
        one.permissions
            .iter()
            .filter(|permission| !other.permissions.contains(permission))
            .map(Permission::to_string)
            .collect()
    };
    let mut faults = Vec::new();
    if own.version != right.version {
        faults.push(format!("It has {id} at {}, but pins the manifest of {}.", own.version, right.version));
    }
    if own.dependencies != right.dependencies {
        faults.push(format!("It gives {id} other dependencies than its manifest does."));
    }
    faults
        .extend(only_in(right, own).iter().map(|name| format!("It leaves out {name}, which {id} asks for.")));
    faults.extend(
        only_in(own, right).iter().map(|name| format!("It approves {name}, which {id} does not ask for.")),
    );
    faults
}
