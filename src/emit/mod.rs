//! Turns a design into files, in memory. Each submodule gathers what one template prints.

mod board;
mod bus;
mod cluster;
mod datasheet;
mod drivers;
mod front_end;
mod guards;
mod intel;
mod launch;
mod library;
pub mod parts;
mod pipes;
mod project;
mod registers;
mod shell;
mod stub;

use askama::Template;

use crate::Design;
pub use bus::{AGENT, BOARD, CORE};
pub use datasheet::{json, map};
pub use launch::Launch;
pub use library::Module;
use parts::Header;
pub use project::{Usage, UserFile};
pub use registers::MIRROR;
pub use shell::{Shell, Variant, shell, top};
pub use stub::{stub, stub_path};

#[derive(Clone, Debug)]
pub struct File {
    /// Relative to the output folder, with `/` between its parts.
    pub path: String,
    pub text: String,
    /// The user is meant to edit it.
    pub is_stub: bool,
}

impl File {
    fn new(path: String, template: &impl Template) -> Self {
        Self::of_text(path, template.render().expect("a string takes any text"))
    }

    fn of_text(path: String, text: String) -> Self {
        Self { path, text: text + "\n", is_stub: false }
    }

    /// Whether it is the file of this generated module.
    pub fn holds(&self, module: &str) -> bool {
        self.path == rtl_path(module)
    }

    fn rtl(header: &Header, template: &impl Template) -> Self {
        Self::new(rtl_path(&header.name), template)
    }
}

fn rtl_path(module: &str) -> String {
    format!("rtl/{module}.v")
}

/// Makes some of the files, given the user's Verilog as the output folder reaches it.
pub type Emitter = fn(&Design, &[UserFile]) -> Vec<File>;

/// Together they make every output of `generate`. None needs another, so they can run side by side.
/// Two threads each start with one half of this list, so a slow one leads each half.
pub const EMITTERS: [Emitter; 5] = [
    project,
    |design, _| drivers::files(design),
    |design, _| vec![datasheet::html_file(design)],
    |design, _| vec![datasheet::json_file(design)],
    |design, _| vec![datasheet::rdl_file(design)],
];

/// The Verilog, and the files that list it.
fn project(design: &Design, sources: &[UserFile]) -> Vec<File> {
    let mut files = rtl(design);
    files.extend(missing_kernels(design));
    files.extend(project::files(design, &files, sources));
    files
}

/// Every output of `generate`, made on this thread.
pub fn files(design: &Design, sources: &[UserFile]) -> Vec<File> {
    EMITTERS.iter().flat_map(|emit| emit(design, sources)).collect()
}

/// `<name>` and all that it needs but the kernels.
pub fn rtl(design: &Design) -> Vec<File> {
    let mut files = shell_rtl(design);
    files.push(top(design, &Variant::default()));
    files
}

/// `<name>_shell` and the modules inside it.
pub fn shell_rtl(design: &Design) -> Vec<File> {
    shell(design).files
}

/// A stub for each module that has no sources.
fn missing_kernels(design: &Design) -> impl Iterator<Item = File> {
    design.modules().filter(|kernel| kernel.is_stub).map(|kernel| stub(design, kernel))
}
