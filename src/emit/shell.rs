//! `<name>_shell` and the modules inside it.

use super::parts::netlist_module;
use super::{File, RtlModule, board, front_end, library, registers};
use crate::Design;
use crate::design::library::Library;
use crate::design::namespace::Names;
use crate::design::shell::Shell;

/// The shell itself comes last, after the modules that it instantiates.
pub fn shell_modules(design: &Design) -> Vec<RtlModule> {
    let shell = design.shell();
    let mut modules = Vec::from_iter(design.agent().map(|agent| front_end::module(design, &agent)));
    modules.extend(design.board.iter().flat_map(|own| board::modules(design, own)));
    let mut library = Library::new(design);
    modules.extend(
        design.csr.iter().map(|csr| registers::module(design, csr, &shell, &mut library).0),
    );
    modules
        .extend(shell.modules.union(&library.used).map(|&module| library::module(design, module)));
    modules.push(netlist_module(design, &shell.netlist));
    modules
}

/// TRANSITIONAL: the names inside the register core.
pub fn core_names(design: &Design, shell: &Shell<'_>) -> Option<Names> {
    Some(registers::module(design, design.csr.as_ref()?, shell, &mut Library::new(design)).1)
}

/// `<name>`, without the kernels at the indexes in `absent`.
pub fn top(design: &Design, absent: &[usize]) -> File {
    netlist_module(design, &design.top(absent)).file()
}
