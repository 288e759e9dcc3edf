//! Finds what each step of a test names, and checks that its values fit.

use std::collections::HashMap;

use crate::design::data::Loader;
use crate::design::end::Side;
use crate::design::global::Global;
use crate::design::names::find;
use crate::design::pipe::Pipe;
use crate::design::script::{Beats, Contents, Step, Test};
use crate::design::{Control, Kernel};
use crate::diagnostic::{Code, Errors};
use crate::host::NdRange;
use crate::spec::{self, Spec, Word, typed_value};
use crate::text::{Located, Span, counted};
use crate::value::{Type, Value};

/// What a step may name.
pub(super) struct Scope<'a> {
    pub spec: &'a Spec<'a>,
    pub kernel_index: HashMap<&'a str, usize>,
    pub arg_indexes: Vec<HashMap<&'a str, usize>>,
    pub memory_indexes: Vec<HashMap<&'a str, usize>>,
    pub pipe_index: HashMap<&'a str, usize>,
    pub global_index: HashMap<&'a str, usize>,
    pub kernels: &'a [Kernel],
    pub globals: &'a [Global],
    /// In the order of the spec; `None` where an end has an error.
    pub pipes: &'a [Option<Pipe>],
    /// The bytes that the bus reaches, if there is one.
    pub span: Option<u64>,
}

impl Scope<'_> {
    pub fn tests(&self, loader: &mut Loader<'_>, errors: &mut Errors) -> Vec<Test> {
        let resolve = |test: &spec::script::Test<'_>| Test {
            name: test.name.value.into(),
            origin: test.name.span,
            allow: test.allow.clone(),
            timeout: test.timeout,
            steps: (test.steps.iter())
                .filter_map(|step| {
                    Some(Located {
                        value: self.step(&step.value, loader, errors)?,
                        span: step.span,
                    })
                })
                .collect(),
        };
        self.spec.tests.iter().map(resolve).collect()
    }

    fn step(
        &self,
        step: &spec::script::Step<'_>,
        loader: &mut Loader<'_>,
        errors: &mut Errors,
    ) -> Option<Step> {
        use spec::script::Step as Written;
        Some(match step {
            Written::Launch { kernel: name, args, ndrange } => {
                let has_values = !args.is_empty() || ndrange.is_some();
                let kernel = if has_values {
                    self.kernel(name, errors)
                } else {
                    self.kernel_with_runs(name, errors)
                }?;
                let args = args
                    .iter()
                    .filter_map(|(name, text)| self.argument(kernel, name, text, errors));
                Step::Launch {
                    kernel,
                    args: args.collect(),
                    ndrange: ndrange.as_ref().map(|range| self.ndrange(kernel, range, errors)),
                }
            }
            Written::Wait(kernel) => Step::Wait { kernel: self.kernel_with_runs(kernel, errors)? },
            Written::Set(step) => self.set(step, errors)?,
            Written::Get(step) => self.get(step, errors)?,
            Written::Send(beats) => {
                Step::Send(self.beats(beats, Side::Entering, None, loader, errors)?)
            }
            Written::Expect(beats, packet) => Step::Expect {
                beats: self.beats(beats, Side::Leaving, *packet, loader, errors)?,
                packet: packet.is_some(),
            },
            Written::Load(contents) => Step::Load(self.contents(contents, loader, errors)?),
            Written::Compare(contents) => Step::Compare(self.contents(contents, loader, errors)?),
            Written::Write(access) => {
                let (address, ty, value) = self.access(access, errors)?;
                Step::Write { address, ty, value }
            }
            Written::Read(access) => {
                let (address, ty, expect) = self.access(access, errors)?;
                Step::Read { address, ty, expect }
            }
            Written::Idle(cycles) => Step::Idle { cycles: *cycles },
        })
    }

    fn kernel(&self, name: &Word<'_>, errors: &mut Errors) -> Option<usize> {
        let known = self.spec.kernels.iter().map(|kernel| kernel.name.value);
        find(name, "kernel", &self.kernel_index, known, errors)
    }

    fn kernel_with_runs(&self, name: &Word<'_>, errors: &mut Errors) -> Option<usize> {
        let kernel = self.kernel(name, errors)?;
        if self.kernels[kernel].control == Control::Autorun {
            errors.add(
                Code::StepNeedsMore,
                name.span,
                format!("kernel `{}` is autorun, so it has no start or done", name.value),
                "remove this step; a `launch` with `args` sets its arguments",
            );
        }
        Some(kernel)
    }

    fn ndrange(&self, kernel: usize, range: &Located<NdRange>, errors: &mut Errors) -> NdRange {
        let kernel = &self.kernels[kernel];
        if !kernel.is_ndrange {
            let message = format!("kernel `{}` has no work-size registers", kernel.name);
            errors.add(Code::StepNeedsMore, range.span, message, "give the kernel `ndrange: true`");
        }
        let registers = kernel.work_sizes.iter().filter_map(|size| size.register.as_ref());
        let misfit = registers
            .zip(range.value.registers())
            .find_map(|(register, value)| register.ty.encode(&value).err());
        if let Some(misfit) = misfit {
            errors.add(
                Code::ValueMisfit,
                range.span,
                misfit.problem,
                "version 3 keeps only 32 bits of each `global_offset`",
            );
        }
        range.value.clone()
    }

    fn global(
        &self,
        step: &spec::script::GlobalValue<'_>,
        errors: &mut Errors,
    ) -> Option<(usize, Value)> {
        let known = self.spec.globals.iter().map(|global| global.name.value);
        let index = find(&step.global, "global", &self.global_index, known, errors)?;
        Some((index, typed_value(self.spec.globals[index].ty?, &step.value, errors)?))
    }

    fn set(&self, step: &spec::script::GlobalValue<'_>, errors: &mut Errors) -> Option<Step> {
        let (global, value) = self.global(step, errors)?;
        if !self.globals[global].register.access.writes() {
            errors.add(
                Code::HostAccess,
                step.global.span,
                format!(
                    "a test cannot set global `{}`: it has `host_access: read`",
                    step.global.value
                ),
                "use `host_access: read_write`, or remove this step",
            );
        }
        Some(Step::Set { global, value })
    }

    fn get(&self, step: &spec::script::GlobalValue<'_>, errors: &mut Errors) -> Option<Step> {
        let (global, expect) = self.global(step, errors)?;
        let register = &self.globals[global].register;
        if !register.access.reads() && expect != register.ty.zero() {
            errors.add(
                Code::HostAccess,
                step.global.span,
                format!(
                    "global `{}` has `host_access: write`, so it reads as 0",
                    step.global.value
                ),
                "use `host_access: read_write`, or remove this step",
            );
        }
        Some(Step::Get { global, expect })
    }

    fn argument(
        &self,
        kernel: usize,
        name: &Word<'_>,
        text: &Word<'_>,
        errors: &mut Errors,
    ) -> Option<(String, Value)> {
        let args = &self.spec.kernels[kernel].args;
        let index = find(
            name,
            "argument",
            &self.arg_indexes[kernel],
            args.iter().map(|arg| arg.name.value),
            errors,
        )?;
        Some((name.value.into(), typed_value(args[index].ty?, text, errors)?))
    }

    /// `side` is the end of the pipe that the step stands at.
    fn beats(
        &self,
        beats: &spec::script::Beats<'_>,
        side: Side,
        packet: Option<Span>,
        loader: &mut Loader<'_>,
        errors: &mut Errors,
    ) -> Option<Beats> {
        let known = self.spec.pipes.iter().map(|pipe| pipe.name.value);
        let index = find(&beats.pipe, "pipe", &self.pipe_index, known, errors)?;
        let (name, written) = (beats.pipe.value, &self.spec.pipes[index]);
        if let Some(kernel) = self.pipes[index].as_ref().and_then(|pipe| pipe.end(side).kernel()) {
            let kernel = self.spec.kernels[kernel].name.value;
            let (message, help) = match side {
                Side::Entering => (
                    format!("a test cannot send into pipe `{name}`: kernel `{kernel}` writes it"),
                    "send into a pipe whose `from` is a protocol",
                ),
                Side::Leaving => (
                    format!("a test cannot expect from pipe `{name}`: kernel `{kernel}` reads it"),
                    "expect from a pipe whose `to` is a protocol",
                ),
            };
            errors.add(Code::KernelsEnd, beats.pipe.span, message, help);
        }
        if let Some(span) = packet.filter(|_| written.packets.is_none()) {
            errors.add(
                Code::StepNeedsMore,
                span,
                format!("pipe `{name}` carries no packets"),
                "remove `packet`, or give the pipe `packets: true`",
            );
        }
        let empty = beats.empty.as_ref().zip(self.pipes[index].as_ref());
        Some(Beats {
            pipe: index,
            empty: empty.map(|(empty, pipe)| checked_empty(empty, pipe, errors)),
            data: loader.load(&beats.data, written.ty?, errors)?,
        })
    }

    fn contents(
        &self,
        contents: &spec::script::Contents<'_>,
        loader: &mut Loader<'_>,
        errors: &mut Errors,
    ) -> Option<Contents> {
        let kernel = self.kernel(&contents.kernel, errors)?;
        let memories = &self.spec.kernels[kernel].memories;
        let known = memories.iter().map(|memory| memory.name.value);
        let index = find(&contents.memory, "memory", &self.memory_indexes[kernel], known, errors)?;
        // A file of raw bytes need not fill its last word.
        let is_raw = matches!(
            contents.data,
            spec::data::Data::File { format: spec::data::Format::Binary, .. }
        );
        let word = Type::Unsigned(if is_raw { 8 } else { memories[index].data_bits? });
        let data = loader.load(&contents.data, contents.ty.unwrap_or(word), errors)?;
        let (address, span) = (contents.address.value, 1u128 << memories[index].address_bits?);
        if u128::from(address) + data.bytes.len() as u128 > span {
            errors.add(
                Code::PastLastAddress,
                contents.address.span,
                format!(
                    "data of {} at {address:#x} goes past the memory's last address, {:#x}",
                    counted(data.bytes.len(), "byte"),
                    span - 1
                ),
                "addresses count bytes; lower this one, or raise the memory's `address_width`",
            );
        }
        Some(Contents { kernel, memory: index, address, data })
    }

    fn access(
        &self,
        access: &spec::script::Access<'_>,
        errors: &mut Errors,
    ) -> Option<(u64, Type, Value)> {
        let Located { value: address, span } = access.address;
        match self.span {
            None => errors.add(
                Code::StepNeedsMore,
                span,
                "this design has no registers, and so no bus",
                "remove this step",
            ),
            Some(end) if address + u64::from(access.bytes) > end => errors.add(
                Code::PastLastAddress,
                span,
                format!(
                    "an access of {} at {address:#x} goes past the last address, {:#x}",
                    counted(access.bytes, "byte"),
                    end - 1
                ),
                "addresses count bytes; `cragen map` lists them",
            ),
            Some(_) => {}
        }
        let ty = Type::Unsigned(access.bytes * 8);
        Some((address, ty, typed_value(ty, &access.value, errors)?))
    }
}

fn checked_empty(empty: &Located<u64>, pipe: &Pipe, errors: &mut Errors) -> u32 {
    if let Err(misfit) = pipe.check_empty(empty.value) {
        errors.add(Code::StepNeedsMore, empty.span, misfit.problem, misfit.accepted);
    }
    empty.value as u32
}
