//! Turns a draft into a valid spec, by the rules in the docs. A choice that breaks one is dropped.

mod global;
mod kernel;
mod layout;
mod pipe;
mod script;

use super::draft::{self, Design};
use super::names::{Names, is_reserved, ports};
use super::yaml::Map;
use kernel::Family;
use script::Script;

const BUS_ROLES: &str =
    "address read readdata readdatavalid write writedata byteenable waitrequest";
const FIXED_PORTS: [&str; 5] = ["clock", "resetn", "kernel_irqs", "freeze", "device_exception_bus"];
const BOARD_ID_HIGH_HALF: u32 = 0xa0c0;

/// A spec while it is being written.
struct Builder<'a> {
    draft: &'a Design,
    names: Names,
    families: Vec<Family<'a>>,
    script: Script<'a>,
    has_csr_pipe: bool,
    /// An upper bound on the bytes in the shared block, of globals and pipes that touch no kernel.
    shared_bytes: u64,
}

pub fn spec(draft: &Design) -> String {
    let mut names = Names::default();
    names.take(FIXED_PORTS.map(String::from).into());
    for bus in ["csr_ring_root_avs", "kernel_interface"] {
        names.take(ports(bus, BUS_ROLES));
    }
    let script = Script::new(&draft.test);
    let mut builder = Builder {
        draft,
        names,
        families: Vec::new(),
        script,
        has_csr_pipe: false,
        shared_bytes: 0,
    };
    draft.families.iter().for_each(|family| builder.add_family(family));
    let is_empty = draft.families.is_empty() && draft.pipes.is_empty() && draft.globals.is_empty();
    let globals = draft.globals.iter().chain(is_empty.then_some(&draft.spare_global));
    let globals = Vec::from_iter(globals.map(|global| builder.global(global)));
    let pipes = Vec::from_iter(draft.pipes.iter().flat_map(|pipe| builder.pipes(pipe)));
    let fits_board = builder.place_blocks();
    let modules = builder.name_modules();
    let name = builder.design_name(&modules);
    let board = draft.board.as_ref().filter(|_| fits_board).map(|board| builder.board(board));
    if board.is_some() {
        builder.script.constant(BOARD_ID_HIGH_HALF);
    } else if builder.has_registers() {
        builder.script.constant(draft.csr.version.unwrap_or(5));
    }

    let tests = Vec::from_iter(draft.has_test.then(|| builder.script.finish()));
    let kernels = builder.families.into_iter().flat_map(|family| family.kernels);
    let kernels = Vec::from_iter(kernels.map(|kernel| kernel.map));
    (Map::default().with("name", name))
        .maybe("csr", Some(csr(&draft.csr)).filter(|csr| !csr.is_empty()))
        .maybe("board", board)
        .maybe("ports", draft.ports)
        .document(&[("kernels", kernels), ("pipes", pipes), ("globals", globals), ("tests", tests)])
}

fn csr(draft: &draft::Csr) -> Map {
    (Map::default().maybe("version", draft.version))
        .maybe("bus", draft.bus)
        .maybe("data_width", draft.data_width)
        .maybe("readback", draft.readback)
        .maybe("readback_ram", draft.readback_ram)
        .maybe("finish_counter_bits", draft.finish_counter_bits)
}

impl Builder<'_> {
    fn is_version_3(&self) -> bool {
        self.draft.csr.version == Some(3)
    }

    fn has_registers(&self) -> bool {
        let mut kernels = self.families.iter().flat_map(|family| &family.kernels);
        self.shared_bytes > 0 || kernels.any(|kernel| kernel.has_block)
    }

    /// It comes last, so that it can echo any other name.
    fn design_name(&mut self, modules: &[String]) -> String {
        let is_allowed = |name: &str| {
            let ours = format!("{name}_shell_").to_lowercase();
            let is_ours = |module: &String| {
                module.eq_ignore_ascii_case(name)
                    || format!("{module}_").to_lowercase().starts_with(&ours)
            };
            !is_reserved(name) && !modules.iter().any(is_ours)
        };
        let claims = |name: &str| vec![name.into(), format!("{name}_shell")];
        self.names.give_if(&self.draft.name, "t", is_allowed, claims)
    }

    fn board(&mut self, draft: &draft::Board) -> Map {
        // A kernel that takes a pointer must reach all of the memory.
        let memories = self.draft.families.iter().flat_map(|family| &family.memories);
        let widths = memories.map(|memory| memory.address_width).filter(|&bits| bits >= 12);
        let most_kib = 1 << (widths.min().unwrap_or(64) - 10);
        (Map::default().with("name", self.names.give(&draft.name, "b", |_| Vec::new())))
            .maybe("memory_bytes", draft.memory_kib.map(|kib| kib.min(most_kib) * 1024))
    }
}
