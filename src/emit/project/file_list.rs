//! `<name>.f`, the file list for Verilator and Icarus.
//!
//! Icarus takes a whole line as a path, and knows no quoting. Verilator splits a line into words. So a
//! path with a space or a quote is written twice, and each tool finds one of the two in a comment.

use askama::Template;

use super::listing::Listing;
use super::{macros, quote};
use crate::Design;
use crate::emit::File;
use crate::emit::parts::Header;
use crate::text::is_unprintable;

#[derive(Template)]
#[template(path = "project/design.f", escape = "none")]
struct FileList<'a> {
    header: &'a Header,
    lines: Vec<Line>,
}

enum Line {
    Shared(String),
    Twice {
        icarus: String,
        verilator: String,
    },
    /// An include folder that Icarus cannot take from a list.
    VerilatorOnly(String),
    Unlistable(String),
}

/// `first` is a file of macros, to be compiled before all others.
pub fn file(design: &Design, header: &Header, listing: &Listing<'_>, first: Option<&File>) -> File {
    let defines = design.defines.iter().filter(|define| macros::is_plain(define));
    let defines = defines.map(|it| Line::Shared(format!("+define+{}={}", it.name, it.value)));
    let folders = listing.include_folders().into_iter().map(folder_line);
    let files = listing.compiled().filter(|entry| entry.language.is_verilog());
    let paths =
        first.map(|file| file.path.as_str()).into_iter().chain(files.map(|entry| entry.path));
    let lines = defines.chain(folders).chain(paths.map(file_line)).collect();
    File::new(format!("{}.f", header.name), &FileList { header, lines })
}

fn file_line(path: &str) -> Line {
    match for_verilator(path) {
        None => Line::Unlistable(quote::yaml(path)),
        Some(verilator) if verilator == path => Line::Shared(verilator),
        Some(verilator) => Line::Twice { icarus: path.into(), verilator },
    }
}

fn folder_line(path: &str) -> Line {
    match for_verilator(path) {
        None => Line::Unlistable(quote::yaml(path)),
        Some(word) if word == path && !path.contains('+') => {
            Line::Shared(format!("+incdir+{path}"))
        }
        Some(word) => Line::VerilatorOnly(format!("-I{word}")),
    }
}

/// `None` if a tool would see a variable, a comment's end or a line's end in it.
fn for_verilator(path: &str) -> Option<String> {
    let is_syntax = ["$(", "${", "*/"].iter().any(|mark| path.contains(mark));
    if is_syntax || path.contains(is_unprintable) || path.ends_with(' ') {
        return None;
    }
    let escaped = |c: char| " \"'\\*".contains(c).then_some('\\').into_iter().chain([c]);
    Some(path.chars().flat_map(escaped).collect())
}
