//! Makes and hashes the files that a folder should hold, for a large design on several cores.

use std::thread;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::record;
use crate::Design;
use crate::emit::{self, EMITTERS, UserFile};

/// Each thread costs 64 MiB of address space with glibc, and more would find no work.
const MOST_THREADS: usize = 4;
/// Of kernels, arguments, pipes and globals. With fewer, a thread costs more than it saves.
const FEWEST_SHARED_PARTS: usize = 50;

pub(super) struct File {
    pub path: String,
    pub content: Vec<u8>,
    pub hash: String,
    pub is_stub: bool,
}

impl File {
    pub fn new(path: String, content: Vec<u8>, is_stub: bool) -> Self {
        Self { path, hash: record::hash(&content), content, is_stub }
    }
}

/// In the same order, however many threads make them.
pub(super) fn of_design(design: &Design, sources: &[UserFile]) -> Vec<File> {
    let hashed = |file: emit::File| File::new(file.path, file.text.into(), file.is_stub);
    match threads_for(design) {
        Some(threads) => threads.install(|| {
            let emitters = EMITTERS.par_iter().with_max_len(1);
            emitters.flat_map(|emit| emit(design, sources)).map(hashed).collect()
        }),
        None => emit::files(design, sources).into_iter().map(hashed).collect(),
    }
}

/// `None` if they would not pay, or if the system gives none.
fn threads_for(design: &Design) -> Option<ThreadPool> {
    let arguments: usize = design.kernels.iter().map(|kernel| kernel.args.len()).sum();
    let parts = design.kernels.len() + arguments + design.pipes.len() + design.globals.len();
    if parts < FEWEST_SHARED_PARTS {
        return None;
    }
    let cores = thread::available_parallelism().ok().filter(|cores| cores.get() > 1)?;
    ThreadPoolBuilder::new().num_threads(cores.get().min(MOST_THREADS)).build().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_make_the_same_files_in_the_same_order() {
        let kernels = (0..FEWEST_SHARED_PARTS).map(|index| format!("name: k{index},"));
        let yaml = format!("{{name: t, kernels: [{}]}}", String::from_iter(kernels));
        let design = Design::parse(&yaml, "t.yaml").unwrap();
        let shared = of_design(&design, &[]).into_iter().map(|file| (file.path, file.content));
        let alone =
            emit::files(&design, &[]).into_iter().map(|file| (file.path, file.text.into_bytes()));
        assert!(shared.eq(alone));
    }
}
