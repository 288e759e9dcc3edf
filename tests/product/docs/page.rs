//! Reads the Markdown pages of the repository.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::project::repository;

pub struct Page {
    /// Relative to the repository.
    pub path: PathBuf,
    pub blocks: Vec<Block>,
    /// The targets of its links and images.
    pub links: Vec<String>,
    pub headings: Vec<String>,
}

/// A fenced code block.
pub struct Block {
    pub language: String,
    pub text: String,
}

impl Page {
    pub fn read(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref().to_owned();
        let markdown = fs::read_to_string(repository().join(&path)).unwrap();
        let mut page = Self { path, blocks: Vec::new(), links: Vec::new(), headings: Vec::new() };
        let (mut language, mut text) = (None, String::new());
        for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(fence))) => {
                    language = Some(fence.into_string());
                    text.clear();
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Text(part) | Event::Code(part) => text.push_str(&part),
                Event::End(TagEnd::Heading(_)) => page.headings.push(text.clone()),
                Event::End(TagEnd::CodeBlock) => {
                    let language = language.take().expect("every code block is fenced");
                    page.blocks.push(Block { language, text: text.clone() });
                }
                _ => {}
            }
        }
        page
    }

    /// The README, the changelog, and every page under `docs/` at any depth.
    pub fn all() -> Vec<Self> {
        let mut pending = Vec::from(["README.md", "CHANGELOG.md", "docs"].map(PathBuf::from));
        let mut pages = Vec::new();
        while let Some(path) = pending.pop() {
            if repository().join(&path).is_dir() {
                let entries = fs::read_dir(repository().join(&path)).unwrap();
                pending.extend(entries.map(|entry| path.join(entry.unwrap().file_name())));
            } else if path.extension() == Some("md".as_ref()) {
                pages.push(Self::read(path));
            }
        }
        pages.sort_by(|a, b| a.path.cmp(&b.path));
        pages
    }

    pub fn is_in_guide(&self) -> bool {
        self.path.starts_with("docs/guide")
    }

    /// The text of each block in this language.
    pub fn blocks_in(&self, language: &str) -> impl Iterator<Item = &str> {
        let blocks = self.blocks.iter().filter(move |block| block.language == language);
        blocks.map(|block| block.text.as_str())
    }

    /// The text of the only block in this language that contains `words`.
    #[track_caller]
    pub fn block_with(&self, language: &str, words: &str) -> &str {
        let found = Vec::from_iter(self.blocks_in(language).filter(|text| text.contains(words)));
        assert_eq!(found.len(), 1, "{language} blocks with `{words}` in {}", self.path.display());
        found[0]
    }
}
