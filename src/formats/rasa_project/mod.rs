//! A Rasa project as a whole: the reading of any of its files, and the two files that are no formats.

mod agent;
pub mod files;
mod integrations;
mod privacy;
pub mod vocabulary;
