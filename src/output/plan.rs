//! Decides what to do with each file, without changing anything.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::contents::{self, File};
use super::read::{read_if_present, read_record};
use super::record::{self, Record};
use super::{Action, Error, Obstacle, owner, sources};
use crate::disk::io_error;
use crate::disk::step::is_absent;
use crate::{Design, Diagnostics};

pub struct Change {
    pub path: PathBuf,
    pub action: Action,
    /// Its index in the plan's files, unless it is no longer needed.
    pub(super) file: Option<usize>,
}

/// What a path holds on the disk.
enum Found {
    Nothing,
    /// A file and its hash. A dangling link has no hash.
    File(Option<String>),
    Other,
}

pub struct Plan {
    pub folder: PathBuf,
    pub changes: Vec<Change>,
    pub record_path: PathBuf,
    /// Warnings about edited stubs whose ports no longer match the spec.
    pub warnings: Vec<Diagnostics>,
    pub(super) files: Vec<File>,
    pub(super) old_record: Record,
    pub(super) new_record: Record,
    design_name: String,
    /// The real paths of the design's own files.
    inputs: HashSet<PathBuf>,
    force: bool,
}

impl Plan {
    /// For the outputs of `generate`. With `force`, another design, and edited and foreign files in
    /// the way, are replaced. Stubs and the design's input files never are.
    pub fn new(design: &Design, folder: &Path, force: bool) -> Result<Self, Error> {
        let sources = sources::seen_from(folder, design)?;
        let plan = |design: &Design| {
            Self::of(
                contents::of_design(design, &sources)
                    .map_err(io_error("start a thread for", folder))?,
                record::OF_GENERATE,
                design,
                folder,
                force,
            )
        };
        let first = plan(design)?;
        let (modules, warnings): (HashSet<_>, Vec<_>) =
            first.mismatched_stubs(design).into_iter().unzip();
        if modules.is_empty() {
            return Ok(first);
        }
        // A tool might connect such a stub wrongly and only warn. Leaving it out stops the build.
        let mut design = design.clone();
        for kernel in &mut design.kernels {
            kernel.is_listed = !modules.contains(&kernel.module.value);
        }
        Ok(Self { warnings, ..plan(&design)? })
    }

    /// For the outputs of `mmd`, by name. They have a record of their own, so that neither command
    /// takes the other's files for stale ones.
    pub fn for_board(
        files: impl IntoIterator<Item = (String, Vec<u8>)>,
        design: &Design,
        folder: &Path,
        force: bool,
    ) -> Result<Self, Error> {
        let files = files.into_iter().map(|(path, content)| File::new(path, content, false));
        Self::of(files.collect(), record::OF_MMD, design, folder, force)
    }

    fn of(
        files: Vec<File>,
        record_name: &str,
        design: &Design,
        folder: &Path,
        force: bool,
    ) -> Result<Self, Error> {
        let inputs = design.input_files().into_iter().filter_map(|file| file.canonicalize().ok());
        let mut plan = Self {
            folder: folder.into(),
            changes: Vec::new(),
            record_path: folder.join(record_name),
            warnings: Vec::new(),
            files,
            old_record: Record::default(),
            new_record: Record::default(),
            design_name: design.name.clone(),
            inputs: inputs.collect(),
            force,
        };
        plan.scan().map(|()| plan)
    }

    /// Makes the plan again, from what the folder holds now.
    pub(super) fn scan(&mut self) -> Result<(), Error> {
        self.old_record = read_record(&self.record_path, self.force)?;
        if !self.force {
            owner::require_own(&self.design_name, &self.folder, &self.old_record)?;
        }
        (self.new_record, self.changes) = (Record::default(), Vec::new());
        let wanted: HashSet<_> = self.files.iter().map(|file| file.path.as_str()).collect();

        // Removals come first: on a case-insensitive disk, a stale name may match a wanted one.
        for stale in self.old_record.paths().filter(|path| !wanted.contains(path)) {
            let path = self.folder.join(stale);
            let action = match inspect(&path, None)? {
                Found::Nothing => continue,
                Found::File(Some(hash)) if self.is_ours(stale, &hash) => Action::Remove,
                _ => Action::Keep,
            };
            self.changes.push(Change { path, action, file: None });
        }
        let mut checked_folders = HashSet::new();
        for (index, file) in self.files.iter().enumerate() {
            let path = self.folder.join(&file.path);
            let action = match inspect(&path, Some(file))? {
                Found::Nothing => {
                    if checked_folders.insert(Path::new(&file.path).parent()) {
                        require_room_for_folders(&path)?;
                    }
                    Action::Create
                }
                Found::File(Some(hash)) if hash == file.hash => Action::Unchanged,
                Found::File(Some(hash)) if self.is_ours(&file.path, &hash) => Action::Update,
                Found::File(_) => self.action_for_user_file(file),
                Found::Other => Action::Refuse(Obstacle::NotAFile),
            };
            match action {
                // Keep the old hash, so that the stub is updated again if the edit is undone.
                Action::Keep => self.new_record.inherit(&self.old_record, &file.path),
                _ => self.new_record.add(&file.path, file.hash.clone()),
            }
            self.changes.push(Change { path, action, file: Some(index) });
        }
        Ok(())
    }

    fn is_input(&self, path: &str) -> bool {
        self.folder.join(path).canonicalize().is_ok_and(|real| self.inputs.contains(&real))
    }

    fn is_ours(&self, path: &str, hash: &str) -> bool {
        self.old_record.has_hash(path, hash) && !self.is_input(path)
    }

    /// What to do when a file that the user wrote or edited has this file's path.
    fn action_for_user_file(&self, file: &File) -> Action {
        match () {
            () if file.is_stub => Action::Keep,
            () if self.is_input(&file.path) => Action::Refuse(Obstacle::Source),
            () if self.force => Action::Update,
            () if self.old_record.lists(&file.path) => Action::Refuse(Obstacle::Edited),
            () => Action::Refuse(Obstacle::Foreign),
        }
    }

    pub fn obstacles(&self) -> impl Iterator<Item = (&Path, Obstacle)> {
        self.changes.iter().filter_map(|change| match change.action {
            Action::Refuse(obstacle) => Some((change.path.as_path(), obstacle)),
            _ => None,
        })
    }

    /// Whether it is a stub that the design still needs.
    pub fn is_stub(&self, change: &Change) -> bool {
        change.file.is_some_and(|file| self.files[file].is_stub)
    }

    pub fn record_is_current(&self) -> bool {
        self.old_record == self.new_record
    }
}

/// A file that holds just what is `wanted` is not hashed again.
fn inspect(path: &Path, wanted: Option<&File>) -> Result<Found, Error> {
    match path.metadata() {
        // Reading a named pipe would never end.
        Ok(found) if !found.is_file() => return Ok(Found::Other),
        Err(error) if is_absent(&error) && !path.is_symlink() => return Ok(Found::Nothing),
        _ => {}
    }
    Ok(match (read_if_present(path)?, wanted) {
        (None, _) if !path.is_symlink() => Found::Nothing,
        (Some(content), Some(file)) if content == file.content => {
            Found::File(Some(file.hash.clone()))
        }
        (content, _) => Found::File(content.as_deref().map(record::hash)),
    })
}

fn require_room_for_folders(path: &Path) -> Result<(), Error> {
    let mut existing = path.ancestors().skip(1).filter_map(|up| Some((up, up.metadata().ok()?)));
    match existing.next().filter(|(_, found)| !found.is_dir()) {
        Some((file, _)) => {
            Err(Error::InTheWay { path: file.into(), obstacle: Obstacle::NotAFolder })
        }
        None => Ok(()),
    }
}
