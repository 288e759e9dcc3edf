//! Carries out a plan, in an order that is safe to interrupt at any step.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::record::Record;
use super::{Action, Error, Plan};
use crate::disk::Lock;
use crate::disk::step::{Step, draft_of};

impl Plan {
    /// Scans again under the lock if a file seems to be in the way: another run may have just
    /// written it.
    pub fn confirm_obstacles(&mut self) -> Result<(), Error> {
        if self.obstacles().next().is_some() {
            self.scan_with_lock()?;
        }
        Ok(())
    }

    /// Brings the folder up to date, unless a file is in the way. Afterwards `changes` says
    /// what was done, which may be less than was planned if another run came first.
    pub fn apply(&mut self) -> Result<(), Error> {
        self.apply_by(|step| Ok(step.take()?))
    }

    pub(super) fn apply_by(
        &mut self,
        take: impl FnMut(&Step<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        // A folder that is up to date may be read-only.
        if self.is_done() {
            return Ok(());
        }
        let _lock = self.scan_with_lock()?;
        if let Some((path, obstacle)) = self.obstacles().next() {
            return Err(Error::InTheWay { path: path.into(), obstacle });
        }
        self.steps().iter().try_for_each(take).inspect_err(|_| {
            self.cleanup_steps().iter().for_each(|step| drop(step.take()));
        })
    }

    fn scan_with_lock(&mut self) -> Result<Lock, Error> {
        let lock = Lock::acquire(&self.folder)?;
        self.scan().map(|()| lock)
    }

    fn is_done(&self) -> bool {
        let needs_nothing = |action| matches!(action, Action::Unchanged | Action::Keep);
        self.changes.iter().all(|change| needs_nothing(change.action))
            && self.record_is_current()
            && !Lock::is_present(&self.folder)
            && self.cleanup_steps().is_empty()
    }

    /// Every step that needs disk space comes before the first change to an existing file.
    fn steps(&self) -> Vec<Step<'_>> {
        let (record, interim) = (&self.record_path, self.interim_path());
        // While files change, the record holds both the old and the new hashes. If the run is
        // killed then, the next run does not mistake either content for a user's edit.
        let mut both = self.new_record.clone();
        self.old_record.paths().for_each(|path| both.inherit(&self.old_record, path));
        let draft =
            |path: &Path, of: &Record| Step::Draft(path.into(), of.to_text().into_bytes().into());

        let (mut drafts, mut changes) = (Vec::new(), Vec::new());
        if !self.record_is_current() {
            // First to be drafted and last to be published, so that it lists all other drafts.
            drafts.push(draft(record, &self.new_record));
        }
        if both != self.old_record {
            drafts.push(draft(&interim, &both));
            changes.push(Step::Publish(interim, record.clone()));
        }
        for change in &self.changes {
            match (change.action, change.file) {
                (Action::Create | Action::Update, Some(file)) => {
                    drafts
                        .push(Step::Draft(change.path.clone(), (&self.files[file].content).into()));
                    changes.push(Step::publish(&change.path));
                }
                (Action::Remove, _) => changes.push(Step::Remove(change.path.clone())),
                _ => {}
            }
        }
        let stale = self.old_record.paths().filter(|path| !self.new_record.lists(path));
        changes.extend(self.prune_steps(stale));
        changes.extend((!self.record_is_current()).then(|| Step::publish(record)));
        self.cleanup_steps().into_iter().chain(drafts).chain(changes).collect()
    }

    /// Clears away the drafts of a run that did not finish, whatever its design was.
    fn cleanup_steps(&self) -> Vec<Step<'_>> {
        // The record is drafted first, so if its draft is incomplete there are no others.
        let intended = fs::read(draft_of(&self.record_path)).ok();
        let intended = intended.and_then(|bytes| Record::parse(&bytes).ok()).unwrap_or_default();
        let paths: BTreeSet<_> = self.old_record.paths().chain(intended.paths()).collect();
        let discard = |path: PathBuf| draft_of(&path).exists().then_some(Step::Discard(path));
        (paths.into_iter().filter_map(|path| discard(self.folder.join(path))))
            .chain(self.prune_steps(intended.paths()))
            .chain([self.interim_path(), self.record_path.clone()].into_iter().filter_map(discard))
            .collect()
    }

    /// Removes the folders above these files if they are empty, the innermost first.
    fn prune_steps<'a>(&self, files: impl Iterator<Item = &'a str>) -> Vec<Step<'_>> {
        let folders = files.flat_map(|file| file.match_indices('/').map(|(end, _)| &file[..end]));
        let folders = BTreeSet::from_iter(folders).into_iter().rev();
        folders.map(|folder| Step::Prune(self.folder.join(folder))).collect()
    }

    /// Names the draft of the record that holds both hashes. No file ever has this path itself.
    fn interim_path(&self) -> PathBuf {
        self.record_path.with_extension("interim")
    }
}
