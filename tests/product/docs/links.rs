//! Checks the links between the pages, and from them to files in the repository.

use std::collections::HashSet;
use std::path::PathBuf;

use super::Page;
use crate::project::repository;

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let kept = heading.chars().filter(|&c| c.is_alphanumeric() || "-_ ".contains(c));
    String::from_iter(kept).to_lowercase().replace(' ', "-")
}

/// The file that a link on this page leads to, if both it and the link's anchor exist.
fn follow(page: &Page, link: &str) -> Option<PathBuf> {
    let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
    let here = repository().join(&page.path);
    let target = if file.is_empty() { here } else { here.parent()?.join(file) };
    let target = target.canonicalize().ok()?;
    let has_anchor = || Page::read(&target).headings.iter().any(|text| anchor(text) == wanted);
    (wanted.is_empty() || has_anchor()).then_some(target)
}

fn local_links(page: &Page) -> impl Iterator<Item = &String> {
    page.links.iter().filter(|link| !link.starts_with("https://"))
}

#[test]
fn every_link_leads_to_a_file_and_heading_that_exist() {
    let mut broken = Vec::new();
    for page in Page::all() {
        let links = local_links(&page).filter(|link| follow(&page, link).is_none());
        broken.extend(links.map(|link| format!("{}: {link}", page.path.display())));
    }
    assert!(broken.is_empty(), "broken links:\n{}", broken.join("\n"));
}

#[test]
fn a_missing_file_or_heading_is_a_broken_link() {
    let readme = Page::read("README.md");
    assert!(follow(&readme, "docs/reference/spec.md#file-formats").is_some());
    for link in ["docs/absent.md", "docs/reference/spec.md#absent", "#absent"] {
        assert_eq!(follow(&readme, link), None, "{link}");
    }
}

#[test]
fn every_page_is_in_an_index() {
    let mut listed = HashSet::new();
    for index in ["README.md", "docs/reference/README.md"].map(Page::read) {
        listed.extend(local_links(&index).filter_map(|link| follow(&index, link)));
    }
    for page in Page::all() {
        let path = repository().join(&page.path).canonicalize().unwrap();
        assert!(page.path.as_os_str() == "README.md" || listed.contains(&path), "{path:?}");
    }
}
