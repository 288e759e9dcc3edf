//! The parameterised modules. A design gets a copy of those it uses, under its own name, so that
//! shells from different releases of cragen can share a project.

use std::collections::BTreeSet;

use askama::Template;

use super::File;
use super::parts::{Header, Instance};
use crate::Design;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Module {
    Control,
    Streaming,
    Skid,
    Fifo,
    StSink,
    StSource,
}

/// Hands out instances, and remembers which modules they need.
pub struct Library<'a> {
    design: &'a Design,
    used: BTreeSet<Module>,
}

impl<'a> Library<'a> {
    pub fn new(design: &'a Design) -> Self {
        Self { design, used: BTreeSet::new() }
    }

    pub fn instance(&mut self, module: Module, name: String) -> Instance {
        self.used.insert(module);
        Instance::clocked(self.module_name(module), name)
    }

    pub fn files(&self) -> impl Iterator<Item = File> {
        self.used.iter().map(|&module| self.file(module))
    }

    fn module_name(&self, module: Module) -> String {
        let suffix = match module {
            Module::Control => "control",
            Module::Streaming => "streaming",
            Module::Skid => "skid",
            Module::Fifo => "fifo",
            Module::StSink => "st_sink",
            Module::StSource => "st_source",
        };
        format!("{}_{suffix}", self.design.shell_name())
    }

    fn file(&self, module: Module) -> File {
        macro_rules! render {
            ($path:literal, $about:literal) => {{
                #[derive(Template)]
                #[template(path = $path, escape = "none")]
                struct Text<'a> {
                    header: &'a Header,
                }
                let header = &Header::new(self.design, self.module_name(module), $about);
                File::rtl(header, &Text { header })
            }};
        }
        match module {
            Module::Control => render!(
                "rtl/control.v",
                "Starts one kernel and counts its finishes. One start may wait behind a run, and more merge into it."
            ),
            Module::Streaming => render!(
                "rtl/streaming.v",
                "Starts one kernel from its outside ports, a run at a time. Its done shows there a cycle later."
            ),
            Module::Skid => render!(
                "rtl/skid.v",
                "Holds two beats and passes one a cycle, one cycle after it enters. No input reaches an output within a cycle."
            ),
            Module::Fifo => render!(
                "rtl/fifo.v",
                "Holds 2**ADDRESS_BITS beats and passes one a cycle, two cycles after it enters. Every output is a register."
            ),
            Module::StSink => render!(
                "rtl/st_sink.v",
                "The handshake of an Avalon-ST sink with a ready latency of 1 or more, in front of a FIFO."
            ),
            Module::StSource => render!(
                "rtl/st_source.v",
                "The handshake of an Avalon-ST source with a ready latency of 1 or more."
            ),
        }
    }
}
