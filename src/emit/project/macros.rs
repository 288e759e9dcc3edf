//! The spec's `defines`, for tools that cannot take them all as options.

use askama::Template;

use super::listing::Entry;
use crate::Design;
use crate::design::joining::Setting;
use crate::emit::File;
use crate::emit::parts::Header;
use crate::verilog::Language;

#[derive(Template)]
#[template(path = "project/macros.vh", escape = "none")]
struct Macros<'a> {
    header: &'a Header,
    about: &'a str,
    defines: Vec<&'a Setting>,
    /// A source to read after them.
    included: Option<&'a str>,
}

/// Whether its text can stand in a file list or a command, with no quotes.
pub fn is_plain(define: &Setting) -> bool {
    let is_word = |text: &str| {
        text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
    };
    is_word(&define.name) && is_word(&define.value) && !define.value.is_empty()
}

/// A file with the macros that are not plain, to be compiled before all others.
pub fn first_file(design: &Design, header: &Header) -> Option<File> {
    let defines = Vec::from_iter(design.defines.iter().filter(|define| !is_plain(define)));
    let about = "No file list can hold these macros, so compile this file before the kernels.";
    let macros = Macros { header, about, defines, included: None };
    (!macros.defines.is_empty()).then(|| File::new(format!("{}_defines.vh", header.name), &macros))
}

/// Platform Designer has no macros, and compiles each file apart. So it gets this file in place of
/// a source, which defines the macros and then includes that source's copy.
pub fn wrapper(design: &Design, header: &Header, source: &Entry<'_>, number: usize) -> File {
    let extension = if source.language == Language::SystemVerilog { "sv" } else { "v" };
    let macros = Macros {
        header,
        about: "Platform Designer compiles each file apart, so each source gets the macros here.",
        defines: design.defines.iter().collect(),
        included: source.copy.rsplit('/').next(),
    };
    File::new(
        format!("platform_designer/{}_shell_source_{number}.{extension}", header.name),
        &macros,
    )
}
