//! Follows the guide as a reader would: page by page, in one folder.
//!
//! A block whose first line is a comment with just a file's name is saved as that file, or edits it
//! if the block is a `diff`. A `console` block is run.

use super::page::Block;
use super::{Page, check_transcript};
use crate::project::Project;

/// In the order in which the README lists them.
fn pages() -> Vec<Page> {
    let mut paths = Vec::new();
    for link in Page::read("README.md").links.into_iter().rev() {
        if link.starts_with("docs/guide/") && !link.contains('#') && !paths.contains(&link) {
            paths.push(link);
        }
    }
    paths.iter().rev().map(Page::read).collect()
}

fn file_name(block: &Block) -> Option<&str> {
    let first = block.text.lines().next()?;
    let name = first.strip_prefix("# ").or(first.strip_prefix("// "))?;
    (name.contains('.') && !name.contains(' ')).then_some(name)
}

fn save(project: &Project, block: &Block) {
    let Some(name) = file_name(block) else {
        let is_file = ["yaml", "verilog", "diff"].contains(&block.language.as_str());
        assert!(!is_file, "the first line names no file:\n{}", block.text);
        return;
    };
    if block.language == "diff" {
        let side = |without: char| {
            let lines = block.text.split_inclusive('\n').skip(1);
            String::from_iter(
                lines.filter(|line| !line.starts_with(without)).map(|line| &line[1..]),
            )
        };
        project.edit(name, &side('+'), &side('-'));
    } else {
        project.write(name, &block.text);
    }
}

/// The reader's folder at the start, with the example that the guide asks them to copy.
fn new_project() -> Project {
    Project::example("centre")
}

/// The reader's files at the end of the guide, with nothing generated.
pub fn project() -> Project {
    let project = new_project();
    for block in pages().iter().flat_map(|page| &page.blocks) {
        // This command writes a spec that the reader then edits.
        let imports = block.text.lines().filter_map(|line| line.strip_prefix("$ cragen import "));
        imports.for_each(|arguments| drop(project.run(&format!("import {arguments}")).exits(0)));
        save(&project, block);
    }
    project
}

#[test]
fn each_command_prints_what_the_guide_shows() {
    let (project, pages) = (new_project(), pages());
    assert_eq!(pages.len(), Page::all().iter().filter(|page| page.is_in_guide()).count());
    for block in pages.iter().flat_map(|page| &page.blocks) {
        if block.language == "console" {
            let status = i32::from(block.text.contains("error[") || block.text.contains("= help"));
            check_transcript(&project, &block.text).exits(status).never_says("warning");
        } else {
            save(&project, block);
        }
    }
    assert!(project.path("total.vcd").exists());
}

#[test]
fn the_stub_is_where_the_guide_says_and_has_the_right_ports() {
    let project = Project::new();
    let page = Page::read("docs/guide/first-design.md");
    project.write("total.yaml", page.block_with("yaml", "# total.yaml"));
    project.run("generate total.yaml").exits(0);
    project.write("total.v", project.read("generated/total_ip/stubs/total.v"));
    project.edit("total.yaml", "    args: [", "    sources: [total.v]\n    args: [");
    project.run("check total.yaml").exits(0);
}

#[test]
fn the_imported_spec_has_the_lines_that_the_guide_shows() {
    let (project, page) = (Project::new(), Page::read("docs/guide/existing-module.md"));
    project.write("isqrt.v", page.block_with("verilog", "// isqrt.v"));
    let shown = page.block_with("text", "connect:");
    project.run("import isqrt.v --top isqrt -P BITS=32").exits(0).says(shown);
}

#[test]
fn the_readme_starts_from_nothing() {
    let readme = Page::read("README.md");
    let line = readme.block_with("sh", "cragen init").lines().last().unwrap();
    let project = Project::new();
    for command in line.split(" && ") {
        project.run(command.strip_prefix("cragen ").unwrap()).exits(0);
    }
    assert!(project.path("generated/demo/rtl/demo.v").exists());
}
