//! Loads a spec from any bytes, and makes every output in memory.

use std::collections::HashSet;
use std::fs;
use std::hint::black_box;
use std::sync::Arc;

use super::scratch;
use crate::diagnostic::Errors;
use crate::flows::mmd;
use crate::host::autodiscovery::Device;
use crate::kernels::{self, Selection};
use crate::spec::yaml::{self, Kind, Node};
use crate::text::TextFile;
use crate::{Design, emit, output};

thread_local! {
    /// Lets the examples, as seeds, find their kernels and data.
    static EXAMPLES: () = {
        let examples = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/specs"));
        for file in examples.expect("fuzzing runs in a checkout").flatten() {
            fs::copy(file.path(), scratch::path("").join(file.file_name())).expect("it is a file");
        }
    };
}

/// A spec that could name a file outside the scratch folder is not read.
pub fn spec(input: &[u8]) -> bool {
    EXAMPLES.with(|()| ());
    let path = scratch::write("fuzzed.yaml", input);
    let Ok(file) = TextFile::read(&path, u32::MAX.into()).map(Arc::new) else { return false };
    if yaml::parse(&file, &mut Errors::new(&file)).is_some_and(|root| leads_outside(&root, &file)) {
        return false;
    }
    match Design::load(&path) {
        Ok(design) => make_every_output(&design),
        Err(errors) => {
            assert!(!errors.to_string().is_empty(), "a refusal gives its reason");
            false
        }
    }
}

fn leads_outside(node: &Node, file: &TextFile) -> bool {
    match &node.kind {
        Kind::Text(text) => !scratch::holds(&file.relative_path(text)),
        Kind::List(items) => items.iter().any(|item| leads_outside(item, file)),
        Kind::Map(entries) => entries.iter().any(|(_, value)| leads_outside(value, file)),
        _ => false,
    }
}

fn make_every_output(design: &Design) -> bool {
    let folder = scratch::path("out");
    let ports = kernels::check_without_verilator(&Selection::all(design))
        .map_or_else(|errors| errors, |found| found.errors.into_iter().collect());
    black_box((design.warnings().to_string(), ports.to_string()));
    black_box((emit::map(design), design.register_map()));
    if let Some(board) = &design.board {
        black_box(mmd::warnings(design).to_string());
        mmd::files(design, board, Vec::new(), &folder).expect("a board has its files");
        assert_eq!(board.device.to_text().parse::<Device>().ok().as_ref(), Some(&board.device));
    }
    let Ok(sources) = output::sources::seen_from(&folder, design) else { return false };
    let mut paths = HashSet::new();
    for emit::File { path, .. } in
        [emit::hardware(design, &sources), emit::software(design)].concat()
    {
        assert!(output::record::is_inside(&path), "`{path}` leaves the output folder");
        assert!(paths.insert(path.to_lowercase()), "two outputs are named `{path}`");
    }
    true
}
