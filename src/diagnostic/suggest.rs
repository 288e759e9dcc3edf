//! What the user may have meant by a word that is not known.

use std::path::Path;

pub(crate) use cragen_host::internal::messages::{
    did_you_mean, listing, nearest, no_such, position_of, suggestion,
};

/// For a missing file, suggests one with a similar name in the same folder.
pub(crate) fn similar_file(path: &Path) -> Option<String> {
    const MAX_COMPARED: usize = 200;
    let (name, folder) = (path.file_name()?.to_str()?, Path::new(".").join(path.parent()?));
    let entries = folder.read_dir().ok().filter(|_| !path.exists())?.take(MAX_COMPARED);
    let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let names = Vec::from_iter(names);
    // Names that share only an extension are not alike.
    let stem = |name| Path::new(name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(name);
    let alike = names.iter().map(String::as_str);
    let alike =
        alike.filter(|&other| other != name && nearest(stem(name), [stem(other)]).is_some());
    alike.min_by_key(|&other| (strsim::osa_distance(name, other), other)).map(did_you_mean)
}
