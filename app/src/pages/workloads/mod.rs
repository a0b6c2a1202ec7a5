mod controls;
mod detail;
mod list;
mod on_nodes;
mod open;
mod row;

pub use self::{detail::page as detail, list::page as list, on_nodes::page as on_nodes, open::page as open};
