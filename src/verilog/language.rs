//! The language of each of the user's sources, which other tools have to be told.

use std::path::Path;

use super::read::{self, Dialect, Preprocessed, Preprocessor, Syntax, Token};
use super::{Result, Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Verilog,
    SystemVerilog,
    Vhdl,
    Sdc,
    Hex,
    Mif,
    /// Any other table for `$readmemh` or `$readmemb`.
    Mem,
}

impl Language {
    /// The language of a file whose extension shows that it is not Verilog or SystemVerilog.
    pub fn by_name(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "vhd" | "vhdl" => Some(Self::Vhdl),
            "sdc" => Some(Self::Sdc),
            "hex" => Some(Self::Hex),
            "mif" => Some(Self::Mif),
            "mem" | "vmem" | "dat" | "txt" | "bin" => Some(Self::Mem),
            _ => None,
        }
    }

    /// Whether a file may define a kernel. Constraints and memory contents do not.
    pub fn is_code(path: &Path) -> bool {
        matches!(Self::by_name(path), None | Some(Self::Vhdl))
    }

    pub fn is_vhdl(path: &Path) -> bool {
        Self::by_name(path) == Some(Self::Vhdl)
    }

    pub fn is_verilog(self) -> bool {
        matches!(self, Self::Verilog | Self::SystemVerilog)
    }
}

fn has_extension(source: &Source, extensions: &[&str]) -> bool {
    let own = source.file.path.extension().unwrap_or_default();
    extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension))
}

/// A `.v` file may use SystemVerilog, such as `logic`, or use its keywords as names, such as a wire
/// called `bit`. Only parsing tells the two apart, so the file is Verilog if it parses as that and
/// not as SystemVerilog.
pub fn parse(source: &Source, text: &Preprocessed) -> Result<(Syntax, Dialect)> {
    let parse_as = |dialect| read::parse(text, dialect).map(|tree| (tree, dialect));
    parse_as(Dialect::SystemVerilog).or_else(|error| {
        let may_be_older =
            has_extension(source, &["v"]) && text.tokens.iter().any(Token::is_newer_keyword);
        may_be_older.then(|| parse_as(Dialect::Verilog).ok()).flatten().ok_or(error)
    })
}

/// A source is SystemVerilog if its extension says so, or if it needs that language.
pub fn languages(sources: &[Source]) -> std::io::Result<Vec<Language>> {
    super::with_deep_stack(|| {
        let mut preprocessor = Preprocessor::new(sources);
        let language = |source: &Source| {
            if let Some(other) = Language::by_name(&source.file.path) {
                return other;
            }
            let needs_newer = |text: Preprocessed| {
                // In Verilog, `bit` can name a wire. A file may also fail to parse in both
                // languages.
                let is_older = || matches!(parse(source, &text), Ok((_, Dialect::Verilog)));
                text.tokens.iter().any(is_newer_syntax)
                    || text.tokens.iter().any(Token::is_newer_keyword) && !is_older()
            };
            let text = preprocessor.run(source).unwrap_or_else(|_| preprocessor.unexpanded(source));
            match has_extension(source, &["sv", "svh"]) || needs_newer(text) {
                true => Language::SystemVerilog,
                false => Language::Verilog,
            }
        };
        sources.iter().map(language).collect()
    })
}

/// SystemVerilog operators that the parser accepts in either dialect.
fn is_newer_syntax(token: &Token) -> bool {
    ["'{", "::", "-=", "+=", "++", "'0", "'1"].iter().any(|newer| token.is(newer))
}
