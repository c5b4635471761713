//! The tables of rules that more than one module reports. Any other table lies with its format.

pub mod hooks;
pub mod host_files;
pub mod instructions;
pub mod mcp;
pub mod plugin;
pub mod rasa_memory;
pub mod rasa_project;
pub mod rasa_skill;
pub mod vercel_lock;
