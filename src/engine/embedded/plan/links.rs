//! A union-find over variables: each entry names another variable, or itself at the root.

use crate::verilog::ir::VariableId;

/// Follows the links from a variable to its root, and shortens the path on the way.
pub fn root(links: &mut [VariableId], mut variable: VariableId) -> VariableId {
    while links[variable as usize] != variable {
        links[variable as usize] = links[links[variable as usize] as usize];
        variable = links[variable as usize];
    }
    variable
}

pub fn flatten(links: &mut [VariableId]) {
    for variable in 0..links.len() {
        links[variable] = root(links, variable as VariableId);
    }
}
