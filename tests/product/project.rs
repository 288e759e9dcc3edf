//! A user's folder to run the command in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// Each register bus, at each of its widths.
pub const BUSES: [(&str, u64); 4] =
    [("avalon_mm", 64), ("avalon_mm", 32), ("axi4_lite", 64), ("axi4_lite", 32)];

pub struct Project {
    folder: TempDir,
    has_tools: bool,
}

pub struct Run {
    pub status: Option<i32>,
    /// Standard output, then standard error.
    pub text: String,
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The files with this extension in one of the repository's folders, in order.
pub fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(repository().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> =
        paths.filter(|path| path.extension() == Some(extension.as_ref())).collect();
    paths.sort();
    assert!(!paths.is_empty(), "{folder} has no .{extension} file");
    paths
}

impl Project {
    /// An empty folder, on a machine with nothing on `PATH`.
    pub fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("a project é").tempdir().unwrap();
        Self { folder, has_tools: false }
    }

    /// A folder with a copy of each file in `specs/` whose name starts with this.
    pub fn example(name: &str) -> Self {
        let project = Self::new();
        for file in fs::read_dir(repository().join("specs")).unwrap().map(Result::unwrap) {
            if let Some(copy) = file.file_name().to_str().filter(|file| file.starts_with(name)) {
                fs::copy(file.path(), project.path(copy)).unwrap();
            }
        }
        project
    }

    /// A folder with a copy of this one in `tests/cases/`.
    pub fn case(name: &str) -> Self {
        let (project, case) = (Self::new(), repository().join("tests/cases").join(name));
        let mut paths = vec![case.clone()];
        while let Some(path) = paths.pop() {
            if path.is_dir() {
                paths.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            } else {
                let name = path.strip_prefix(&case).unwrap().to_str().unwrap();
                project.write(name, fs::read(&path).unwrap());
            }
        }
        project
    }

    pub fn with_tools(self) -> Self {
        Self { has_tools: true, ..self }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) -> &Self {
        let text = self.read(name);
        assert!(text.contains(old), "{name} has no `{old}`");
        self.write(name, text.replace(old, new))
    }

    /// `cragen`, with arguments that hold no space.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cragen"));
        command.args(arguments.split_whitespace()).current_dir(&self.folder);
        command.env(
            "CRAGEN_CACHE_DIR",
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("verilator cache"),
        );
        // The folder's name has a space, which make dislikes.
        command.env("TMPDIR", self.folder.path());
        if !self.has_tools {
            command.env("PATH", self.path("no tools"));
        }
        command
    }

    /// Like `command`, but a shell runs `setup` first, which can set limits.
    #[cfg(unix)]
    pub fn command_after(&self, setup: &str, arguments: &str) -> Command {
        let (cragen, mut shell) = (self.command(arguments), Command::new("/bin/sh"));
        shell.arg("-c").arg(format!("{setup}; exec \"$0\" \"$@\"")).current_dir(&self.folder);
        shell.envs(cragen.get_envs().filter_map(|(name, value)| Some((name, value?))));
        shell.arg(cragen.get_program()).args(cragen.get_args());
        shell
    }

    #[cfg(unix)]
    pub fn run_in_1_gib(&self, arguments: &str) -> Run {
        Run::of(&mut self.command_after("ulimit -v 1048576", arguments))
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// Generates `t.yaml`, and runs module `tb` under Icarus with these options. It must exit with
    /// 0.
    #[track_caller]
    pub fn run_bench(&self, options: &str) -> Run {
        self.run("generate t.yaml -o out").exits(0);
        let script = format!("iverilog -g2012 -s tb -o tb {options} *.v out/rtl/*.v && vvp -n tb");
        Run::of(Command::new("sh").args(["-c", &script]).current_dir(&self.folder)).exits(0)
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code(),
            text: String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.text.contains(words), "expected `{words}` in:\n{}", self.text);
        self
    }

    #[track_caller]
    pub fn never_says(self, words: &str) -> Self {
        assert!(!self.text.contains(words), "unexpected `{words}` in:\n{}", self.text);
        self
    }
}
