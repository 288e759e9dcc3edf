//! What a driver knows about a design, independent of its language.

use std::collections::HashMap;
use std::rc::Rc;

use super::calls::{self, Action, Call};
use super::doc::Doc;
use super::items::{Controlled, Inputs, Kind, Spellings, Variable, words_in};
use super::spelling;
use crate::design::regmap::{Block, Owner, Register, RunControl, Source};
use crate::design::{Control, Csr, Design, Kernel};
use crate::emit::parts::Header;
use crate::{board, csr};

pub struct Model {
    pub name: String,
    pub notice: Doc,
    /// `None` with no registers.
    pub version: Option<Version>,
    /// As a literal that every language takes.
    pub layout_id: String,
    pub is_board: bool,
    /// The offsets and masks that the fixed code of every language reads.
    pub constants: Vec<(&'static str, u64)>,
    /// The kernels under csr control.
    pub controlled: Vec<Controlled>,
    /// How many words of arguments and work sizes a driver remembers.
    pub remembered_words: usize,
    /// The work sizes after the count of dimensions, at their values for an unused dimension.
    neutral_sizes: Vec<String>,
    /// The kernels' calls, and then those of the shared block.
    calls: Vec<Call>,
}

/// What the fixed code of a driver needs to know about the layout.
pub struct Version {
    pub number: u16,
    pub has_finish_counter: bool,
    pub starts_in_status: bool,
}

impl Model {
    pub fn new(design: &Design) -> Self {
        let (csr, is_board) = (design.csr.as_ref(), design.board.is_some());
        let mut model = Self {
            name: design.name.clone(),
            notice: Doc::new(Header::new(design, String::new(), "").notice, ""),
            version: csr.map(|csr| Version {
                number: csr.version,
                has_finish_counter: csr.control_offsets.counter.is_some(),
                starts_in_status: csr.control_offsets.starts_in_status(),
            }),
            layout_id: format!("0x{:08X}", csr.map_or(0, |csr| csr.layout_id)),
            is_board,
            constants: csr.map_or(Vec::new(), |csr| constants(csr, is_board)),
            controlled: Vec::new(),
            remembered_words: 0,
            neutral_sizes: Vec::new(),
            calls: Vec::new(),
        };
        let mut uses = HashMap::new();
        let kernels = design.kernels.iter();
        let type_names =
            Vec::from_iter(kernels.map(|kernel| spelling::arguments_type(&kernel.name, &mut uses)));
        design.regmap.all_blocks().for_each(|block| model.add_block(design, block, &type_names));
        model
    }

    /// `type_names` has the name of each kernel's type of arguments.
    fn add_block(&mut self, design: &Design, block: &Block, type_names: &[String]) {
        let (mut controlled, mut sizes, mut args) = (None, Vec::new(), Vec::new());
        let mut own_calls = Vec::new();
        for register in &block.registers {
            match register.source {
                Source::Status { kernel } => {
                    controlled = Some(self.control(&design.kernels[kernel], block.base));
                }
                Source::WorkSize { .. } => sizes.push(register),
                Source::Argument { .. } => args.push(register),
                Source::Global(_) => own_calls.extend(calls::of_global(register)),
                Source::PipeData(link) => own_calls.extend(calls::of_pipe(design.csr_end(link))),
                // The calls of its data use it.
                Source::PipeFlag(_) => {}
                // The fixed code reaches these through `constants`.
                Source::Version(_)
                | Source::LayoutId
                | Source::Result { .. }
                | Source::Start { .. }
                | Source::FinishCounter { .. }
                | Source::FinishCounterAlias { .. }
                | Source::Board(_) => {}
            }
        }
        if let [_dimensions, others @ ..] = sizes.as_slice() {
            self.neutral_sizes = others.iter().map(|size| size.reset().to_string()).collect();
        }
        if let Owner::Kernel(index) = block.owner {
            let kernel = &design.kernels[index];
            let args = self.inputs(kernel, &args, controlled, type_names[index].clone());
            let sizes = self.inputs(kernel, &sizes, controlled, String::new());
            self.calls.extend(calls::of_kernel(kernel, controlled, args, sizes));
        }
        self.calls.extend(own_calls);
    }

    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        self.calls.iter()
    }

    /// The arguments of each kernel that has any in registers.
    pub fn arguments(&self) -> impl Iterator<Item = &Inputs> {
        self.calls().filter_map(|call| match &call.action {
            Action::SetArgs(inputs) => Some(&**inputs),
            _ => None,
        })
    }

    /// The work sizes of any one kernel, since only their address differs.
    pub fn work_sizes(&self) -> Option<&Inputs> {
        self.calls().find_map(|call| match &call.action {
            Action::SetNdrange(inputs) => Some(&**inputs),
            _ => None,
        })
    }

    pub fn neutral_sizes(&self) -> &[String] {
        &self.neutral_sizes
    }

    pub fn has_runs(&self) -> bool {
        !self.controlled.is_empty()
    }

    pub fn has_inputs(&self) -> bool {
        self.remembered_words > 0
    }

    pub fn has_places(&self) -> bool {
        self.calls().any(|call| matches!(call.action, Action::Read(_) | Action::Write(_)))
    }

    pub fn reads_arguments(&self) -> bool {
        self.calls().any(|call| matches!(call.action, Action::ReadArgs(_)))
    }

    pub fn has_float(&self, bits: u32) -> bool {
        let mut fields = self.calls().flat_map(|call| match &call.action {
            Action::SetArgs(inputs) => inputs.fields.as_slice(),
            Action::Read(place) | Action::Write(place) => std::slice::from_ref(&place.field),
            _ => &[],
        });
        fields.any(|field| field.kind == Kind::Float && field.bits == bits)
    }

    /// Returns its index among the controlled kernels.
    fn control(&mut self, kernel: &Kernel, base: u64) -> usize {
        let (name, slots) = (kernel.name.clone(), 1 + u8::from(kernel.is_buffered));
        self.controlled.push(Controlled { name, base, slots });
        self.controlled.len() - 1
    }

    /// `None` if there are no registers.
    fn inputs(
        &mut self,
        kernel: &Kernel,
        registers: &[&Register],
        controlled: Option<usize>,
        type_name: String,
    ) -> Option<Rc<Inputs>> {
        let (address, end) = (registers.first()?.address, registers.last()?.end());
        let names = registers.iter().map(|register| register.name.as_str()).collect();
        let fields = registers.iter().map(|register| Variable {
            spelled: Spellings::new(&register.name, &names),
            offset: register.address - address,
            ..Variable::new(register, &register.description)
        });
        let (words, remembered) = (words_in(end - address), self.remembered_words);
        self.remembered_words += words;
        let writes_every_word = kernel.control == Control::Autorun
            && registers.iter().any(|register| register.spans_words());
        let (kernel, fields) = (kernel.name.clone(), fields.collect());
        Some(Rc::new(Inputs {
            kernel,
            controlled,
            address,
            words,
            remembered,
            writes_every_word,
            is_readable: registers.iter().all(|register| register.access.reads()),
            fields,
            type_name,
        }))
    }
}

fn constants(csr: &Csr, is_board: bool) -> Vec<(&'static str, u64)> {
    let RunControl { start, done, busy, running, counter } = csr.control_offsets;
    let mut constants =
        vec![("STATUS", done.address), ("LAYOUT", csr::LAYOUT_ID), ("START", start.address)];
    constants.extend(counter.map(|counter| ("FINISH_COUNTER", counter.address)));
    constants.extend([
        ("GO", start.mask()),
        ("DONE", done.mask()),
        ("BUSY", busy.mask()),
        ("RUNNING", running.mask()),
        ("VERSION_SHIFT", csr::VERSION_SHIFT.into()),
    ]);
    if is_board {
        constants.extend([
            ("SEGMENT", board::SEGMENT),
            ("SOFTWARE_RESET", board::SOFTWARE_RESET),
            ("WINDOW", board::WINDOW.start),
            ("WINDOW_BYTES", board::WINDOW_BYTES),
        ]);
    }
    constants
}
