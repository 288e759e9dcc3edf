//! The sources as a synthesis tool reads them.

use std::sync::Arc;

use super::Source;
use crate::text::TextFile;

const MACRO: &str = "SYNTHESIS";
const OFF: &str = "translate_off";
const ON: &str = "translate_on";

/// The sources with `SYNTHESIS` defined, and with the lines between `translate_off` and
/// `translate_on` blanked. `None` if no source mentions either.
pub fn as_synthesized(sources: &[Source]) -> Option<Vec<Source>> {
    let mut own = sources.iter().filter(|source| !source.is_generated);
    own.find(|Source { file, .. }| file.text.contains(MACRO) || file.text.contains(OFF))?;
    let definition = Source::generated("synthesis.vh", format!("`define {MACRO}\n"));
    Some([definition].into_iter().chain(sources.iter().map(translated)).collect())
}

fn translated(source: &Source) -> Source {
    let mut is_off = false;
    let lines = source.file.text.split('\n').map(|line| {
        let is_hidden = is_off;
        is_off = (is_off || line.contains(OFF)) && !line.contains(ON);
        if is_hidden { "" } else { line }
    });
    let text = Vec::from_iter(lines).join("\n");
    Source { file: Arc::new(TextFile::new(&source.file.path, text)), ..source.clone() }
}
