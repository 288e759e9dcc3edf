//! The values of a run: arguments and results.

use std::ops::Range;

use num_bigint::BigUint;

use super::Builder;
use super::kernel::{Family, Kernel};
use super::value::{from_pattern, written};
use crate::testing::random::draft::{self, Offset, Ty};
use crate::testing::random::names::Name;
use crate::testing::random::yaml::{Map, spelled};
use crate::value::Type;

/// What Intel's runtime can pass to a kernel in version 3.
const VERSION_3_ARGUMENT_BYTES: u64 = 512;

/// An argument or a result of each kernel in a family.
pub struct RunValue<Draft> {
    pub draft: Draft,
    pub name: String,
    pub ty: Type,
    /// What it is in every run of the test.
    pub value: BigUint,
}

pub type Argument = RunValue<draft::Argument>;
pub type RunResult = RunValue<draft::RunResult>;

/// The bytes that a kernel's argument registers take so far.
#[derive(Default)]
struct Packing {
    /// Where an argument with no `offset` goes.
    next: u64,
    end: u64,
    /// What is free of the latest gap.
    gap: Range<u64>,
}

impl Packing {
    /// Returns the `offset`, if the argument has or needs one.
    fn place(&mut self, wanted: Option<Offset>, bytes: u64) -> Option<u64> {
        let fits_gap = self.gap.start + bytes <= self.gap.end;
        let offset = match wanted {
            Some(Offset::InGap) if fits_gap => self.gap.start,
            None if fits_gap && self.next == self.gap.start => self.next,
            Some(Offset::After(gap)) => self.end + gap,
            Some(Offset::InGap) | None => self.end,
        };
        let is_stated = wanted.is_some() || offset != self.next;
        self.next = offset + bytes;
        match offset < self.end {
            true => self.gap.start = self.next,
            false => (self.gap, self.end) = (self.end..offset, self.next),
        }
        is_stated.then_some(offset)
    }
}

impl Builder<'_> {
    pub(super) fn named_args(&mut self, family: &Family<'_>) -> Vec<Argument> {
        let board = self.draft.board.as_ref().filter(|_| self.families.is_empty());
        let filler = draft::Argument {
            ty: Ty { built_in: Type::Bool, own: None, lengths: Vec::new() },
            interface: None,
            atomic: None,
            init: None,
            offset: None,
            name: Name::Longest,
            description: None,
        };
        let fillers = vec![filler; board.map_or(0, |board| board.filler_args)];
        let name = |draft: draft::Argument| {
            let ty = self.ty(&draft.ty);
            let claims = |name: &str| {
                // Intel's macros number the words of an argument.
                let words = (0..ty.bytes() / 8 + 2).map(|word| format!("{name}_{word}"));
                let macros = words.chain([name.into()]);
                let macros = macros.map(|stem| format!("macro {} {stem}", family.kernels[0].name));
                macros.chain(family.passed_ports("arg", name)).collect()
            };
            let name = self.names.give(&draft.name, "a", claims);
            let init = draft.init.as_ref().map(|pattern| from_pattern(&ty, pattern));
            RunValue { value: init.unwrap_or_else(|| self.script.value(&ty)), draft, name, ty }
        };
        family.draft.args.iter().cloned().chain(fillers).map(name).collect()
    }

    /// Also gives the kernel the arguments of its launch, which leaves out those with an `init`.
    pub(super) fn args(&self, kernel: &mut Kernel<'_>, args: &[Argument]) -> Vec<Map> {
        let (control, is_on_board) = (kernel.control, self.draft.board.is_some());
        let default = if control == "streaming" { "conduit" } else { "csr" };
        let room = match (is_on_board && self.is_version_3(), control) {
            (false, _) => u64::MAX,
            (true, "streaming") => 0,
            (true, _) => VERSION_3_ARGUMENT_BYTES,
        };
        let interfaces = args.iter().map(|arg| arg.draft.interface).cycle();
        let interfaces = interfaces.skip(kernel.draft.interface_turn);
        let mut packing = Packing::default();
        let write = |(arg, drafted): (&Argument, Option<&str>)| {
            let RunValue { draft, name, ty, value } = arg;
            let (bytes, value) = (ty.bytes() as u64, written(ty, value));
            let interface = if packing.end + bytes <= room { drafted } else { Some("conduit") };
            let is_register = interface.unwrap_or(default) == "csr";
            // Intel's runtime packs the arguments of a launch.
            let is_packed = is_on_board && control != "autorun";
            let offset = draft.offset.map(|it| if is_packed { Offset::After(0) } else { it });
            let has_init = is_register && draft.init.is_some();
            if !has_init {
                kernel.launched.insert(name, &value);
            }
            (Map::default().with("name", name).with("type", spelled(ty)))
                .maybe("interface", interface)
                .maybe("atomic", draft.atomic.filter(|_| is_register && control == "autorun"))
                .maybe("init", has_init.then_some(value))
                .maybe("offset", is_register.then(|| packing.place(offset, bytes)).flatten())
                .described(draft.description.as_ref())
        };
        let maps = args.iter().zip(interfaces).map(write).collect();
        kernel.register_bytes = packing.end;
        maps
    }

    /// A stub's results are 0.
    pub(super) fn named_result(
        &mut self,
        draft: &draft::RunResult,
        family: &Family<'_>,
    ) -> RunResult {
        let claims = |name: &str| family.passed_ports("result", &format!("{name} {name}_valid"));
        let (name, ty) = (self.names.give(&draft.name, "r", claims), self.ty(&draft.ty));
        let value = family.draft.source.as_ref().map(|_| self.script.value(&ty));
        RunValue { draft: draft.clone(), name, ty, value: value.unwrap_or_default() }
    }
}

impl RunResult {
    pub fn map(&self) -> Map {
        (Map::default().with("name", &self.name).with("type", spelled(&self.ty)))
            .described(self.draft.description.as_ref())
    }
}
