//! Stops the writer at each of its steps in turn.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{Error, Plan, io_error};
use crate::Design;
use crate::disk::step::{Step, draft_of};

type Files = &'static [(&'static str, &'static str)];

// Between any two, a file is kept, replaced, created and removed, and so is a folder.
const OLD: Files = &[("same", "="), ("rtl/top", "old"), ("old/deep/a", "old")];
const NEW: Files = &[("same", "="), ("rtl/top", "new"), ("new/deep/a", "new"), ("rtl/b", "new")];
const OTHER: Files = &[("same", "="), ("rtl/top", "other"), ("other/a", "other")];

fn plan(files: Files, folder: &Path) -> Plan {
    let design = Design::parse("{name: t, kernels: [name: k]}", "t.yaml").unwrap();
    let files = files.iter().map(|&(path, text)| (path.into(), text.into()));
    Plan::for_board(files, &design, folder, false).unwrap()
}

/// Each file with its text, and each folder with none.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Option<String>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            found.extend(contents(&entry.path()).into_iter().map(|(at, is)| (name.join(at), is)));
        }
        found.insert(name, fs::read_to_string(entry.path()).ok());
    }
    found
}

fn fresh(files: Files) -> BTreeMap<PathBuf, Option<String>> {
    let folder = tempfile::tempdir().unwrap();
    plan(files, folder.path()).apply().unwrap();
    contents(folder.path())
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stop {
    Killed,
    Failed,
}

/// Takes `count` steps, and half of the next if it is a draft. Returns whether there was a next.
fn interrupt(files: Files, folder: &Path, mut count: usize, stop: Stop) -> bool {
    let take = |step: &Step<'_>| -> Result<(), Error> {
        if count > 0 {
            count -= 1;
            return Ok(step.take()?);
        }
        if let Step::Draft(path, content) = step {
            Step::Draft(path.clone(), content[..content.len() / 2].into()).take()?;
        }
        match stop {
            Stop::Killed => panic::resume_unwind(Box::new(())),
            Stop::Failed => Err(io_error("write", folder)(io::ErrorKind::StorageFull.into())),
        }
    };
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| plan(files, folder).apply_by(take)));
    !matches!(outcome, Ok(Ok(())))
}

#[track_caller]
fn assert_each_file_is_whole(folder: &Path) {
    let all = || [OLD, NEW, OTHER].into_iter().flatten();
    for (path, _) in all() {
        if let Ok(found) = fs::read_to_string(folder.join(path)) {
            assert!(all().any(|known| *known == (path, &found)), "{path} holds `{found}`");
        }
    }
}

#[test]
fn any_next_run_recovers_from_a_stop_at_any_step() {
    for next in [OLD, NEW, OTHER] {
        let expected = fresh(next);
        for (before, stop) in [(OLD, Stop::Killed), (OLD, Stop::Failed), (&[], Stop::Killed)] {
            for count in 0.. {
                let folder = tempfile::tempdir().unwrap();
                let folder = folder.path();
                plan(before, folder).apply().unwrap();
                if !interrupt(NEW, folder, count, stop) {
                    assert!(count > 10, "only {count} steps were tried");
                    break;
                }
                assert_each_file_is_whole(folder);
                plan(next, folder).apply().unwrap();
                assert_eq!(contents(folder), expected, "{stop:?} after {count} steps");
            }
        }
    }
}

#[test]
fn the_run_that_recovers_may_be_killed_too() {
    let expected = fresh(OLD);
    // While drafting, and while publishing.
    for first in [4, 8] {
        for second in 0.. {
            let folder = tempfile::tempdir().unwrap();
            let folder = folder.path();
            plan(OLD, folder).apply().unwrap();
            assert!(interrupt(NEW, folder, first, Stop::Killed));
            let was_killed = interrupt(OTHER, folder, second, Stop::Killed);
            assert_each_file_is_whole(folder);
            plan(OLD, folder).apply().unwrap();
            assert_eq!(contents(folder), expected, "killed after {first} and {second} steps");
            if !was_killed {
                break;
            }
        }
    }
}

#[test]
fn a_full_disk_leaves_the_folder_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    plan(OLD, folder).apply().unwrap();
    let before = contents(folder);
    // Two records and three files.
    for count in 0..5 {
        assert!(interrupt(NEW, folder, count, Stop::Failed));
        assert_eq!(contents(folder), before, "after {count} steps");
    }
}

#[test]
fn a_draft_is_cleared_even_if_all_else_is_up_to_date() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    plan(OLD, folder).apply().unwrap();
    for leftover in [draft_of(&folder.join("rtl/top")), folder.join(".cragen.lock")] {
        fs::write(leftover, "").unwrap();
        plan(OLD, folder).apply().unwrap();
        assert_eq!(contents(folder), fresh(OLD));
    }
}

#[test]
fn a_plan_is_made_again_if_another_run_wrote_first() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    plan(OLD, folder).apply().unwrap();
    let mut overtaken = plan(NEW, folder);
    plan(OTHER, folder).apply().unwrap();
    overtaken.apply().unwrap();
    assert_eq!(contents(folder), fresh(NEW));

    let mut overtaken = plan(OLD, folder);
    fs::write(folder.join("rtl/top"), "edited").unwrap();
    assert!(matches!(overtaken.apply(), Err(Error::InTheWay { .. })));

    // This happens when the record is read before another run writes, and the file after it.
    let mut misled = plan(OLD, folder);
    fs::write(folder.join("rtl/top"), "new").unwrap();
    assert_eq!(misled.obstacles().count(), 1);
    misled.confirm_obstacles().unwrap();
    assert_eq!(misled.obstacles().count(), 0);
}
