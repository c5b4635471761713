//! From a plan to install steps: what to take from a broker's reply, which steps are safe, and a broker
//! of our own.

mod broker;
mod delivery;
mod filter;
mod plan;
mod policy;
mod protocol;
mod reply;
mod selection;
mod sources;

pub use broker::{Catalog, CatalogBuilder, CatalogOptions};
pub use delivery::Delivery;
pub use filter::filter_sift;
pub use plan::{PlanOptions, plan_install};
pub use policy::FilterOptions;
pub use protocol::{DEFAULT_BUDGET, SiftHost};
