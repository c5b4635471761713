//! Documents that a job goes on to use, each checked and taken from one reading.

use super::{Options, Run};
use crate::base::diagnostics::{Diagnostic, Severity};
use crate::formats::Kind;
use crate::formats::capability_lock::Lock;
use crate::formats::capability_lock::codes::UNMET_DEPENDENCY;

/// Pins that do not fit each other are no obstacle, since resolving mends them.
pub fn read_lock(text: &[u8]) -> Result<Lock, Vec<Diagnostic>> {
    let (report, lock) = Run::new(&Options::of(Kind::CapabilityLock)).read(text, Lock::of);
    let mut errors = report.diagnostics;
    errors.retain(|found| found.severity == Severity::Error && found.code != UNMET_DEPENDENCY.code);
    lock.filter(|_| errors.is_empty()).ok_or(errors)
}
