//! What a driver is told of a design.

use super::end::{CsrEnd, Side};
use super::global::Global;
use super::kernel::Argument;
use super::pipe::Pipe;
use super::registers::Register;
use super::{Control, Csr, Design, Kernel, layout};
use crate::csr::{VERSIONS, Version};
use crate::diagnostic::Errors;
use crate::host::RegisterMap;
use crate::host::map::{self, Field, KernelMap, Layout, PipeMap, Place};
use crate::spec::csr::Settings;

pub fn register_map(design: &Design) -> RegisterMap {
    let csr = design.csr.as_ref();
    let others = csr.into_iter().flat_map(|csr| {
        let versions = VERSIONS.into_iter().filter(|&version| version != csr.version);
        versions.filter_map(|version| layout_in(version, design, csr))
    });
    let own = layout_of(design, csr, &design.kernels, &design.pipes, &design.globals);
    RegisterMap::new(own, others.collect(), csr.map(|csr| csr.layout_id))
}

/// The layout that the spec would have in another version, if its blocks fit there. The arguments
/// start elsewhere, which can also change a block's size and so move the blocks after it.
fn layout_in(version: &'static Version, design: &Design, csr: &Csr) -> Option<Layout> {
    let (mut kernels, mut pipes, mut globals) =
        (design.kernels.clone(), design.pipes.clone(), design.globals.clone());
    let mut errors = Errors::new(&design.spec);
    let settings = Settings { version, ..csr.settings };
    let csr = layout::place(settings, &mut kernels, &mut pipes, &mut globals, &mut errors);
    (!errors.has_errors()).then(|| layout_of(design, csr.as_ref(), &kernels, &pipes, &globals))
}

fn layout_of(
    design: &Design,
    csr: Option<&Csr>,
    kernels: &[Kernel],
    pipes: &[Pipe],
    globals: &[Global],
) -> Layout {
    let outside_ends = |side| {
        pipes.iter().enumerate().filter_map(|(index, pipe)| pipe_map(index, pipe, side)).collect()
    };
    let board = design.board.as_ref().map(|board| board.space);
    Layout {
        version: csr.map(|csr| csr.version),
        version_base: 0,
        span: board.or(csr.map(|csr| csr.space)).map_or(0, |space| space.span()),
        is_board: board.is_some(),
        kernels: kernels
            .iter()
            .enumerate()
            .map(|(index, kernel)| kernel_map(index, kernel, csr))
            .collect(),
        writable_pipes: outside_ends(Side::Entering),
        readable_pipes: outside_ends(Side::Leaving),
        globals: globals
            .iter()
            .map(|global| register_field(&global.name, &global.register))
            .collect(),
    }
}

/// `None` if a kernel is at that end.
pub(crate) fn pipe_map(index: usize, pipe: &Pipe, side: Side) -> Option<PipeMap> {
    let end = pipe.end(side);
    match CsrEnd::new(pipe, end) {
        Some(CsrEnd { data, flag, .. }) => Some(PipeMap {
            index: Some(index),
            data: register_field(&pipe.name, &data),
            flag: flag.map(|flag| flag.address),
        }),
        None => end.stream().map(|_| PipeMap {
            index: Some(index),
            data: Field { name: pipe.name.clone(), ty: pipe.ty, place: Place::Port },
            flag: None,
        }),
    }
}

fn kernel_map(index: usize, kernel: &Kernel, csr: Option<&Csr>) -> KernelMap {
    let field = |input: &Argument| match &input.register {
        Some(register) => register_field(&input.name, register),
        None => Field { name: input.name.clone(), ty: input.ty, place: Place::Port },
    };
    KernelMap {
        name: kernel.name.clone(),
        index: Some(index),
        control: match (kernel.control_base().zip(csr), kernel.control) {
            (Some((base, csr)), _) => map::Control::Csr { base, version: csr.version },
            (None, Control::Autorun) => map::Control::Autorun,
            (None, _) => map::Control::Streaming,
        },
        is_buffered: kernel.is_buffered,
        inputs: kernel.inputs().map(field).collect(),
        first_argument: kernel.work_sizes.len(),
    }
}

fn register_field(name: &str, register: &Register) -> Field {
    let Register { address, ty, access, .. } = *register;
    let place =
        Place::Register { address, is_readable: access.reads(), is_writable: access.writes() };
    Field { name: name.into(), ty, place }
}
