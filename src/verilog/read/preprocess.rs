//! Executes compiler directives and expands macros, within limits on size and depth.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use sv_lexer::{KeywordVersion, Kind};

use super::macros::{self, Lexer, Macro};
use super::settings::{self, Settings};
use super::token::Token;
use crate::text::TextFile;
use crate::verilog::limits::{MAX_FILE_BYTES, MAX_MACRO_DEPTH, MAX_PREPROCESSOR_STEPS, MAX_TOKENS};
use crate::verilog::search_path::SearchPath;
use crate::verilog::{Cause, Files, Location, Result, Source, SpecOptions};

const DEFAULTS: Settings = Settings { femtoseconds: 1e6, precision: 1e6, has_implicit_nets: true };

/// Directives that affect only delays, or the internals of other simulators.
#[rustfmt::skip]
const IGNORED: &[&str] = &[
    "accelerate", "autoexpand_vectornets", "celldefine", "coverage_block_off",
    "delay_mode_distributed", "delay_mode_path", "delay_mode_unit", "delay_mode_zero",
    "disable_portfaults", "enable_portfaults", "endcelldefine", "endprotect", "expand_vectornets",
    "noaccelerate", "noexpand_vectornets", "noremove_gatenames", "noremove_netnames",
    "nosuppress_faults", "nounconnected_drive", "protect", "remove_gatenames", "remove_netnames",
    "suppress_faults",
];

pub struct Preprocessed {
    pub is_generated: bool,
    pub tokens: Vec<Token>,
    /// Each entry applies from that token's index on.
    pub settings: Vec<(usize, Settings)>,
}

/// A file, a macro's expansion or an argument that is partly read.
struct Frame {
    tokens: Rc<Vec<Token>>,
    next: usize,
}

/// Macros and settings carry over from one source to the next.
pub struct Preprocessor<'a> {
    files: Files,
    /// The operand of each `` `include `` so far, without its quotes.
    pub named_files: Vec<(Location, String)>,
    includes: SearchPath<'a>,
    included: FxHashMap<Arc<str>, Rc<Vec<Token>>>,
    lexer: Lexer,
    macros: FxHashMap<Arc<str>, Rc<Macro>>,
    /// The spec's macros. A generated source does not see them.
    defines: &'a [(String, String)],
    is_generated: bool,
    keywords: Vec<KeywordVersion>,
    settings: Settings,
    changes: Vec<(usize, Settings)>,
    frames: Vec<Frame>,
    /// Frames below this index belong to the text around the argument that is being expanded.
    floor: usize,
    /// The location of each open `` `ifdef ``.
    conditions: Vec<Location>,
    tokens_left: usize,
    steps_left: usize,
    is_exhausted: bool,
    /// Whether a `` `line `` directive has been seen. Messages ignore it.
    is_renumbered: bool,
    /// The number of tokens in the files so far, before any expansion.
    written: usize,
}

impl<'a> Preprocessor<'a> {
    pub fn new(sources: &'a [Source]) -> Self {
        let (mut lexer, defines) = (Lexer::default(), SpecOptions::defines_of(sources));
        let define = |(name, text): &(String, String)| {
            let body = lexer.tokens(text, 0, MAX_TOKENS);
            (name.as_str().into(), Rc::new(Macro::without_parameters(body)))
        };
        let macros = defines.iter().map(define).collect();
        Self {
            files: Files::default(),
            named_files: Vec::new(),
            includes: SearchPath::new(sources),
            included: FxHashMap::default(),
            lexer,
            macros,
            defines,
            is_generated: false,
            keywords: Vec::new(),
            settings: DEFAULTS,
            changes: Vec::new(),
            frames: Vec::new(),
            floor: 0,
            conditions: Vec::new(),
            tokens_left: MAX_TOKENS,
            steps_left: MAX_PREPROCESSOR_STEPS,
            is_exhausted: false,
            is_renumbered: false,
            written: 0,
        }
    }

    /// Whether the user's sources have exceeded a limit on their length.
    pub fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }

    pub fn finish(self) -> Files {
        self.files
    }

    pub fn run(&mut self, source: &Source) -> Result<Preprocessed> {
        if self.is_exhausted {
            return Ok(Preprocessed {
                is_generated: source.is_generated,
                tokens: Vec::new(),
                settings: vec![(0, DEFAULTS)],
            });
        }
        let left = (self.tokens_left, self.steps_left);
        if source.is_generated {
            (self.tokens_left, self.steps_left) = (usize::MAX, usize::MAX);
        }
        (self.changes, self.is_renumbered) = (vec![(0, self.settings)], false);
        self.is_generated = source.is_generated;
        (self.frames, self.floor, self.conditions) = Default::default();
        let lexed = self.lex(Arc::clone(&source.file), !source.is_generated)?;
        let tokens = self.expanded(lexed)?;
        (self.tokens_left, self.steps_left) = match source.is_generated {
            true => left,
            false => (self.tokens_left - tokens.len(), self.steps_left),
        };
        if let Some(open) = self.conditions.pop() {
            return Err(open.error("this has no `endif"));
        }
        Ok(Preprocessed {
            is_generated: source.is_generated,
            tokens,
            settings: std::mem::take(&mut self.changes),
        })
    }

    /// The raw tokens of a source that [`Self::run`] refuses, or none if it is too long.
    pub fn unexpanded(&mut self, source: &Source) -> Preprocessed {
        let tokens = self.lex(Arc::clone(&source.file), true).unwrap_or_default();
        Preprocessed { is_generated: source.is_generated, tokens, settings: vec![(0, DEFAULTS)] }
    }

    fn lex(&mut self, file: Arc<TextFile>, is_limited: bool) -> Result<Vec<Token>> {
        let start = Location { file: self.files.0.len() as u32, start: 0, end: 0 };
        self.files.0.push(Arc::clone(&file));
        if is_limited && file.text.len() > MAX_FILE_BYTES {
            self.is_exhausted = true;
            return Err(start.because(
                Cause::TooLong,
                format!("this file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20),
            ));
        }
        let most = if is_limited { MAX_TOKENS } else { usize::MAX };
        let tokens = self.lexer.tokens(&file.text, start.file, most);
        self.written += tokens.len();
        if let Some(beyond) = tokens.get(most) {
            return Err(self.too_long(beyond.at));
        }
        self.spend(tokens.len() + file.text.len() / 8, start)?;
        Ok(tokens)
    }

    fn spend(&mut self, steps: usize, at: Location) -> Result<()> {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or_else(|| self.too_long(at))?;
        Ok(())
    }

    fn push(&mut self, tokens: Rc<Vec<Token>>, at: Location) -> Result<()> {
        if self.frames.len() >= MAX_MACRO_DEPTH {
            return Err(at.because(
                Cause::Runaway,
                format!(
                    "macros and includes are over {MAX_MACRO_DEPTH} deep here; does one use itself?"
                ),
            ));
        }
        self.frames.push(Frame { tokens, next: 0 });
        Ok(())
    }

    fn take(&mut self) -> Result<Option<Token>> {
        while self.frames.len() > self.floor {
            if let Some(token) = self.take_if(|_| true) {
                self.spend(1, token.at)?;
                return Ok(Some(token));
            }
            self.frames.pop();
        }
        Ok(None)
    }

    /// Takes the next token of the innermost frame only, if it is wanted.
    fn take_if(&mut self, wanted: impl Fn(&Token) -> bool) -> Option<Token> {
        let frame = self.frames.last_mut()?;
        let token = frame.tokens.get(frame.next).filter(|token| wanted(token))?.clone();
        frame.next += 1;
        Some(token)
    }

    fn rest_of_line(&mut self, at: Location) -> Result<Vec<Token>> {
        let line = Vec::from_iter(std::iter::from_fn(|| self.take_if(|token| !token.starts_line)));
        self.spend(line.len(), at)?;
        Ok(line)
    }

    fn operand(&mut self, directive: &Token) -> Result<Token> {
        let missing = || directive.at.error(format!("{} is missing its argument", directive.text));
        self.take_if(|_| true).ok_or_else(missing)
    }

    fn expanded(&mut self, tokens: Vec<Token>) -> Result<Vec<Token>> {
        let Some(first) = tokens.first().map(|token| token.at) else { return Ok(tokens) };
        let outer_floor = std::mem::replace(&mut self.floor, self.frames.len());
        let mut made = Vec::with_capacity(tokens.len());
        self.push(Rc::new(tokens), first)?;
        while let Some(mut token) = self.take()? {
            if made.len() >= self.tokens_left {
                return Err(self.too_long(token.at));
            }
            match token.kind {
                Kind::Directive => self.directive(token, &mut made)?,
                Kind::MacroQuote => made.push(self.string(token)?),
                Kind::MacroPaste => {}
                _ => {
                    let is_name = |version: &_| !sv_lexer::is_keyword_in(*version, &token.text);
                    if token.kind == Kind::Keyword && self.keywords.last().is_some_and(is_name) {
                        token.escape();
                    }
                    made.push(token);
                }
            }
        }
        self.floor = outer_floor;
        Ok(made)
    }

    fn string(&mut self, quote: Token) -> Result<Token> {
        let inside = std::iter::from_fn(|| self.take_if(|token| token.kind != Kind::MacroQuote));
        let inside = inside.collect();
        self.operand(&quote)?;
        let inside = self.expanded(inside)?;
        self.spend(inside.iter().map(|token| token.text.len()).sum(), quote.at)?;
        Ok(Token { text: macros::stringified(&inside).into(), kind: Kind::StringLiteral, ..quote })
    }

    fn directive(&mut self, token: Token, made: &mut Vec<Token>) -> Result<()> {
        let before = self.settings;
        match &token.text[1..] {
            "define" => {
                let (name, line) = (self.operand(&token)?, self.rest_of_line(token.at)?);
                self.macros.insert(name.text, Rc::new(Macro::define(line, name.at)?));
            }
            "undef" => {
                let name = self.operand(&token)?;
                self.macros.remove(&name.text);
            }
            "undefineall" => self.macros.clear(),
            "ifdef" | "ifndef" => {
                self.conditions.push(token.at);
                if self.is_defined(&token)? != token.is("`ifdef") {
                    self.skip(token.at, true)?;
                }
            }
            "elsif" | "else" | "endif" if self.conditions.is_empty() => {
                return Err(token.at.error(format!("{} has no `ifdef", token.text)));
            }
            "elsif" | "else" => self.skip(token.at, false)?,
            "endif" => _ = self.conditions.pop(),
            "include" => self.include(&token)?,
            "begin_keywords" => {
                let version = self.operand(&token)?;
                let known = KeywordVersion::from_specifier(version.text.trim_matches('"'));
                self.keywords.push(known.ok_or_else(|| {
                    version.at.error("`begin_keywords names an unknown version of the language")
                })?);
            }
            "end_keywords" => _ = self.keywords.pop(),
            "resetall" => self.settings = DEFAULTS,
            "default_nettype" => match &*self.operand(&token)?.text {
                "none" => self.settings.has_implicit_nets = false,
                "wire" | "tri" | "uwire" => self.settings.has_implicit_nets = true,
                other => return Err(token.at.unsupported(format!("implicit `{other}` nets"))),
            },
            "timescale" => {
                (self.settings.femtoseconds, self.settings.precision) = self.timescale(&token)?
            }
            "__FILE__" | "__LINE__" if self.is_renumbered => {
                return Err(token.at.unsupported(format!("{} after `line", token.text)));
            }
            "__FILE__" | "__LINE__" => made.push(self.position(token)),
            "line" | "pragma" | "uselib" | "default_decay_time" | "default_trireg_strength" => {
                self.is_renumbered |= token.is("`line");
                self.rest_of_line(token.at)?;
            }
            "unconnected_drive" | "protected" => return Err(token.at.unsupported(&token.text)),
            name if !self.macros.contains_key(name) && IGNORED.contains(&name) => {}
            _ => self.expand(&token)?,
        }
        if self.settings != before && self.floor == 0 {
            self.changes.push((made.len(), self.settings));
        }
        Ok(())
    }

    fn is_defined(&mut self, directive: &Token) -> Result<bool> {
        let name = self.operand(directive)?;
        if name.kind == Kind::Punct {
            return Err(name.at.unsupported(format!("an expression after {}", directive.text)));
        }
        let is_hidden = self.is_generated && self.defines.iter().any(|(own, _)| name.is(own));
        Ok(self.macros.contains_key(&name.text) && !is_hidden)
    }

    /// Skips a branch that is not taken. `is_seeking` means that no earlier branch was taken
    /// either.
    fn skip(&mut self, at: Location, is_seeking: bool) -> Result<()> {
        let mut depth = 0;
        while let Some(token) = self.take_if(|_| true) {
            self.spend(1, at)?;
            match &*token.text {
                "`define" => _ = self.rest_of_line(at)?,
                "`ifdef" | "`ifndef" => depth += 1,
                "`endif" if depth > 0 => depth -= 1,
                "`endif" => {
                    self.conditions.pop();
                    return Ok(());
                }
                "`else" if depth == 0 && is_seeking => return Ok(()),
                "`elsif" if depth == 0 && is_seeking && self.is_defined(&token)? => return Ok(()),
                _ => {}
            }
        }
        Err(at.error("this has no `endif"))
    }

    fn include(&mut self, directive: &Token) -> Result<()> {
        let operand = match self.operand(directive)? {
            token if token.kind == Kind::Directive => {
                let line = [token].into_iter().chain(self.rest_of_line(directive.at)?).collect();
                self.expanded(line)?.into_iter().next()
            }
            token => Some(token),
        };
        let Some(Token { text, at, kind: Kind::StringLiteral, .. }) = operand else {
            return Err(directive.at.error("`include needs a file's name in quotes"));
        };
        let name = &text[1..text.len() - 1];
        self.spend(16 + name.len(), at)?;
        self.named_files.push((at, name.into()));
        if !self.included.contains_key(&text) {
            let missing = || {
                at.error(format!(
                    "cannot find `{name}` in `include_dirs` or the folder of any source"
                ))
            };
            let (_, file) = self.includes.find(name).ok_or_else(missing)?;
            let tokens = self.lex(Arc::new(file), true)?;
            self.included.insert(Arc::clone(&text), Rc::new(tokens));
        }
        self.push(Rc::clone(&self.included[&text]), at)
    }

    fn timescale(&mut self, directive: &Token) -> Result<(f64, f64)> {
        let line = self.rest_of_line(directive.at)?;
        let text = String::from_iter(self.expanded(line)?.iter().map(|token| &*token.text));
        let times = text.split_once('/').and_then(|(unit, precision)| {
            settings::femtoseconds(unit).zip(settings::femtoseconds(precision))
        });
        times.ok_or_else(|| {
            directive.at.error("`timescale needs a unit and a precision, as in `1ns/1ps`")
        })
    }

    fn position(&self, token: Token) -> Token {
        let (file, start) = (&self.files.0[token.at.file as usize], token.at.start as usize);
        let (text, kind) = match token.is("`__LINE__") {
            true => {
                let line = file.line(crate::text::Span { start, end: start });
                (line.number.to_string(), Kind::IntegerLiteral)
            }
            false => (format!("{:?}", file.path.to_string_lossy()), Kind::StringLiteral),
        };
        Token { text: text.into(), kind, ..token }
    }

    fn expand(&mut self, used: &Token) -> Result<()> {
        let undefined = || used.at.error(format!("macro {} is not defined", used.text));
        let definition = self.macros.get(&used.text[1..]).cloned().ok_or_else(undefined)?;
        let mut arguments = Vec::new();
        if definition.parameters.is_some() {
            if !self.take()?.is_some_and(|token| token.is("(")) {
                return Err(used.at.error(format!("macro {} needs arguments", used.text)));
            }
            arguments = definition.complete(macros::arguments(used.at, || self.take())?, used)?;
        }
        let pieces = definition.pieces(&arguments).flat_map(|(_, piece)| piece);
        let size: usize = pieces.take(MAX_TOKENS + 1).map(|token| 1 + token.text.len() / 8).sum();
        if size > MAX_TOKENS {
            return Err(self.too_long(used.at));
        }
        // Each paste lexes the text that earlier pastes have joined once more.
        self.spend((size + 4).saturating_mul(1 + definition.pastes() / 16), used.at)?;
        let tokens = definition.substituted(&arguments, used, &mut self.lexer);
        self.push(Rc::new(tokens), used.at)
    }

    fn too_long(&mut self, at: Location) -> Box<crate::verilog::Error> {
        self.is_exhausted = true;
        let (cause, what) = if self.written < MAX_TOKENS / 100 {
            (Cause::Runaway, "macros and includes make")
        } else {
            (Cause::TooLong, "the sources have")
        };
        at.because(cause, format!("{what} more than the limit of {MAX_TOKENS} tokens here"))
    }
}
