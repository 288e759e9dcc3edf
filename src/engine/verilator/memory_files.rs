//! Sends each `$readmemh` and `$readmemb` through the shim, which looks for the file as cragen does.

use std::collections::HashMap;
use std::io;
use std::path::{self, Path, PathBuf};

use crate::verilog::verilator::text::{file_name_for_verilator, next_delimiter, tokens};
use crate::verilog::{MemoryFiles, Source, includes};

/// Prefixes the file name in each `$readmemh` with the index of the source that contains the call.
/// Also returns the C++ initialiser for the shim's `MemoryFiles`. The files are read only when the
/// model runs, so an edit to one needs no new build.
pub fn locate_memory_files(text: String, sources: &[Source]) -> io::Result<(String, String)> {
    if !text.contains("$readmem") {
        return Ok((text, String::new()));
    }
    let headers = includes::headers(sources);
    let files = sources.iter().map(|source| &*source.file).chain(headers.iter().map(|it| &it.file));
    let paths: HashMap<_, _> =
        files.map(|file| (file_name_for_verilator(&file.path), &file.path)).collect();
    let (tokens, mut callers) = (tokens(&text), Vec::new());
    let (mut edited, mut copied, mut file) = (String::new(), 0, "");
    for (index, three) in tokens.windows(3).enumerate() {
        match [0, 1, 2].map(|each| &text[three[each].clone()]) {
            ["`line", _, name] => file = name.trim_matches('"'),
            ["$readmemh" | "$readmemb", "(", _] if three[1].end >= copied => {
                let Some(end) = next_delimiter(&text, &tokens[index + 2..], ",") else { continue };
                let (before, name) = (&text[copied..three[1].end], &text[three[1].end..end]);
                edited += &format!("{before}$sformatf(\"{}:%0s\", {name})", callers.len());
                callers.push(paths.get(file).map_or(file.into(), |&path| path.clone()));
                copied = end;
            }
            _ => {}
        }
    }
    let MemoryFiles { listed, folders } = MemoryFiles::of(sources);
    let lists = [callers, listed, folders].map(|paths| cpp_list(&paths));
    Ok((edited + &text[copied..], lists.into_iter().collect::<io::Result<_>>()?))
}

fn cpp_list(paths: &[PathBuf]) -> io::Result<String> {
    let mut list = String::from("MemoryFiles::Paths{");
    for path in paths {
        let path = path::absolute(Path::new(".").join(path))?;
        let bytes = path.as_os_str().as_encoded_bytes().iter();
        let escaped = String::from_iter(bytes.map(|byte| format!("\\{byte:03o}")));
        list += &format!("std::string(\"{escaped}\"), ");
    }
    Ok(list + "},\n")
}
