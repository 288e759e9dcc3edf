//! What the user may have meant by a word that is not known.

use std::path::Path;

use crate::text::quoted;

/// No name or key is longer, and a comparison takes the square of the length.
const LONGEST_COMPARED: usize = 128;

/// For a call that names something which the design lacks.
pub(crate) fn no_such<'a>(
    kind: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    format!("there is no {kind} `{name}`: {}", suggestion(name, known))
}

/// Where `name` stands among the `known`, or else what [`no_such`] says.
pub(crate) fn position_of<'a>(
    kind: &str,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, String> {
    known.clone().position(|known| known == name).ok_or_else(|| no_such(kind, name, known))
}

/// The one of the `known` words that `word` is most likely a slip for, if any.
pub(crate) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > LONGEST_COMPARED {
        return None;
    }
    let word = word.to_lowercase();
    // Any one letter is a slip away from any other.
    let most = (word.len().max(3) / 3).min(word.len().saturating_sub(1));
    (known.into_iter())
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= 3)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .min()
        .filter(|(distance, _)| *distance <= most)
        .map(|(_, candidate)| candidate)
}

/// A word that `word` is a slip for or a part of, else the choices.
pub(crate) fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    let longer = || known.iter().copied().find(|other| word.len() >= 3 && other.contains(word));
    match nearest(word, known.iter().copied()).or_else(longer) {
        Some(candidate) => did_you_mean(candidate),
        None if known.is_empty() => "none is declared".into(),
        None if !word.is_ascii() => format!("it has a character outside ASCII; {}", listing(known)),
        None => listing(known),
    }
}

/// Help for a file that is not there, if one of nearly its name is.
pub(crate) fn similar_file(path: &Path) -> Option<String> {
    const MOST_COMPARED: usize = 200;
    let (name, folder) = (path.file_name()?.to_str()?, Path::new(".").join(path.parent()?));
    let entries = folder.read_dir().ok().filter(|_| !path.exists())?.take(MOST_COMPARED);
    let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let names = Vec::from_iter(names);
    // Names that share only an extension are not alike.
    let stem = |name| Path::new(name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(name);
    let alike = names.iter().map(String::as_str);
    let alike =
        alike.filter(|&other| other != name && nearest(stem(name), [stem(other)]).is_some());
    alike.min_by_key(|&other| (strsim::osa_distance(name, other), other)).map(did_you_mean)
}

pub(crate) fn did_you_mean(word: &str) -> String {
    format!("did you mean `{word}`?")
}

pub(crate) fn listing<'a>(choices: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 12;
    let mut choices = choices.into_iter();
    let listed: Vec<_> = choices.by_ref().take(MOST_LISTED).map(quoted).collect();
    let more = if choices.next().is_some() { ", ..." } else { "" };
    format!("choose from {}{more}", listed.join(", "))
}
