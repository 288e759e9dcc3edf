//! Kernels, with their arguments, memories, clusters and modules.

use super::{BUS_ROLES, Builder};
use crate::spec::end::is_protocol;
use crate::testing::random::draft::{self, Iterations};
use crate::testing::random::names::{Name, is_reserved, ports};
use crate::testing::random::yaml::Map;
use crate::value::Type;

/// Every port that a kernel may have with no argument, pipe, global or memory.
const OWN_PORTS: &str = "resetn start done enable item_valid work_dim work_group_size \
    global_size_x global_size_y global_size_z num_groups_x num_groups_y num_groups_z local_size_x \
    local_size_y local_size_z global_offset_x global_offset_y global_offset_z";
const STREAMING_ROLES: &str = "start ready_out done ready_in";
/// What Intel's runtime can pass to a kernel in version 3.
const VERSION_3_ARGUMENT_BYTES: u64 = 512;

/// Kernels that share a module, and so must have the same ports.
pub struct Family<'a> {
    draft: &'a draft::Family,
    pub kernels: Vec<Kernel<'a>>,
}

pub struct Kernel<'a> {
    pub draft: &'a draft::Kernel,
    pub name: String,
    pub map: Map,
    pub has_block: bool,
    /// An upper bound on the bytes of its argument and csr pipe registers.
    pub register_bytes: u64,
}

impl Family<'_> {
    /// The shell's names for these ports of the module.
    pub fn shell_ports(&self, prefix: &str, roles: &str) -> Vec<String> {
        let of = |kernel: &Kernel<'_>| ports(&format!("k_{}_{prefix}", kernel.name), roles);
        self.kernels.iter().flat_map(of).collect()
    }

    /// The shell's ports, and the top module's ports that may be connected to them.
    fn passed_ports(&self, prefix: &str, roles: &str) -> Vec<String> {
        let ports = self.shell_ports(prefix, roles).into_iter();
        ports.flat_map(|port| [port["k_".len()..].into(), port]).collect()
    }
}

type Named<T> = (String, T);

impl<'a> Builder<'a> {
    pub(super) fn add_family(&mut self, draft: &'a draft::Family) {
        let mut family = Family { draft, kernels: Vec::new() };
        for kernel in &draft.kernels {
            family.kernels.push(self.named_kernel(kernel, &family.kernels));
        }
        let args = self.named_args(&family);
        let memories = draft.memories.iter().filter(|_| !draft.is_cluster);
        let memories = Vec::from_iter(memories.map(|memory| self.memory(memory, &family)));
        let is_autorun = |kernel: &draft::Kernel| kernel.control == Some("autorun");
        for kernel in &mut family.kernels {
            // Only a cluster has the same ports with runs and without.
            let is_like_first = is_autorun(kernel.draft) == is_autorun(&draft.kernels[0]);
            let leader =
                if is_like_first || draft.is_cluster { kernel.draft } else { &draft.kernels[0] };
            let control = leader.control.unwrap_or("csr");
            let depth = kernel.draft.fast_launch_depth;
            let arg_maps = self.args(kernel, control, &args);
            // The stub of a cluster would wait for beats that no stub sends.
            if !draft.is_cluster {
                let args =
                    Vec::from_iter(args.iter().map(|(name, arg)| (name.as_str(), arg.ty.clone())));
                let is_ndrange = draft.ndrange == Some(true);
                self.script.launch(&kernel.name, &args, is_ndrange, control != "autorun");
            }
            kernel.has_block =
                control == "csr" || draft.ndrange == Some(true) || kernel.register_bytes > 0;
            kernel.map = (Map::default().with("name", &kernel.name))
                .described(kernel.draft.description.as_ref())
                .maybe("control", leader.control)
                .maybe("fast_launch_depth", depth.filter(|&it| it == 0 || !self.is_version_3()))
                .maybe(
                    "downstream_stall",
                    kernel.draft.downstream_stall.filter(|_| control == "streaming"),
                )
                .maybe("ndrange", draft.ndrange)
                .with_list("args", &arg_maps)
                .with_list("memories", &memories)
                .maybe(
                    "cluster",
                    draft.is_cluster.then(|| cluster(&kernel.draft.cluster, control, &args)),
                );
        }
        self.families.push(family);
    }

    fn named_kernel(&mut self, draft: &'a draft::Kernel, siblings: &[Kernel<'_>]) -> Kernel<'a> {
        let claims = |name: &str| {
            let streaming = ports(&format!("{name}_streaming"), STREAMING_ROLES);
            [ports(&format!("k_{name}"), OWN_PORTS), streaming].concat()
        };
        // The outside ports of `k_x` are named like the shell's ports for `x`, whatever their
        // roles.
        let shadows = |one: &str, other: &str| one.eq_ignore_ascii_case(&format!("k_{other}"));
        let is_allowed = |name: &str| {
            !is_protocol(&name.to_lowercase())
                && !siblings.iter().any(|it| shadows(name, &it.name) || shadows(&it.name, name))
        };
        let name = self.names.give_if(&draft.name, "k", is_allowed, claims);
        Kernel { draft, name, map: Map::default(), has_block: false, register_bytes: 0 }
    }

    fn named_args(&mut self, family: &Family<'_>) -> Vec<Named<draft::Argument>> {
        let board = self.draft.board.as_ref().filter(|_| self.families.is_empty());
        let filler = draft::Argument {
            ty: Type::Bool,
            interface: None,
            atomic: None,
            name: Name::Longest,
            description: None,
        };
        let fillers = vec![filler; board.map_or(0, |board| board.filler_args)];
        let name = |arg: draft::Argument| {
            let claims = |name: &str| {
                // Intel's macros number the words of an argument.
                let words = (0..arg.ty.bytes() / 8 + 2).map(|word| format!("{name}_{word}"));
                let macros = words.chain([name.into()]);
                let macros = macros.map(|stem| format!("macro {} {stem}", family.kernels[0].name));
                macros.chain(family.passed_ports("arg", name)).collect()
            };
            (self.names.give(&arg.name, "a", claims), arg)
        };
        family.draft.args.iter().cloned().chain(fillers).map(name).collect()
    }

    fn args(
        &self,
        kernel: &mut Kernel<'_>,
        control: &str,
        args: &[Named<draft::Argument>],
    ) -> Vec<Map> {
        let default = if control == "streaming" { "conduit" } else { "csr" };
        let room = match (self.draft.board.is_some() && self.is_version_3(), control) {
            (false, _) => u64::MAX,
            (true, "streaming") => 0,
            (true, _) => VERSION_3_ARGUMENT_BYTES,
        };
        let interfaces = args.iter().map(|(_, arg)| arg.interface).cycle();
        let interfaces = interfaces.skip(kernel.draft.interface_turn);
        let write = |((name, arg), drafted): (&Named<draft::Argument>, Option<&str>)| {
            let with_it = kernel.register_bytes + arg.ty.bytes() as u64;
            let interface = if with_it <= room { drafted } else { Some("conduit") };
            let is_register = interface.unwrap_or(default) == "csr";
            if is_register {
                kernel.register_bytes = with_it;
            }
            (Map::default().with("name", name).with("type", arg.ty.clone()))
                .maybe("interface", interface)
                .maybe("atomic", arg.atomic.filter(|_| is_register && control == "autorun"))
                .described(arg.description.as_ref())
        };
        args.iter().zip(interfaces).map(write).collect()
    }

    fn memory(&mut self, draft: &draft::Memory, family: &Family<'_>) -> Map {
        let claims = |name: &str| family.passed_ports(name, &format!("{BUS_ROLES} burstcount"));
        let name = self.names.give(&draft.name, "m", claims);
        let address_width = draft.address_width.max((draft.data_width / 8).ilog2());
        for kernel in &family.kernels {
            self.script.memory(&kernel.name, &name, draft.data_width, address_width);
        }
        (Map::default().with("name", name))
            .described(draft.description.as_ref())
            .with("data_width", draft.data_width)
            .with("address_width", address_width)
            .maybe("access", draft.access)
            .maybe("max_burst", draft.max_burst)
    }

    /// Writes `module` where it is drafted or needed, and returns every module's name.
    pub(super) fn name_modules(&mut self) -> Vec<String> {
        let name = |family: &mut Family<'_>| {
            let by_default = Name::Word(family.kernels[0].name.clone());
            let draft = family.draft.module.as_ref().unwrap_or(&by_default);
            let claims = |name: &str| vec![format!("module {name}")];
            let module = self.names.give_if(draft, "v", |name| !is_reserved(name), claims);
            for kernel in family.kernels.iter_mut().filter(|kernel| kernel.name != module) {
                kernel.map = kernel.map.clone().with("module", &module);
            }
            module
        };
        self.families.iter_mut().map(name).collect()
    }
}

fn cluster(draft: &draft::Cluster, control: &str, args: &[Named<draft::Argument>]) -> Map {
    let pipelined = draft.pipelined.filter(|&is_pipelined| !is_pipelined || control == "streaming");
    let counts = args.iter().filter(|(_, arg)| !matches!(arg.ty, Type::F32 | Type::F64));
    let counts = Vec::from_iter(counts.map(|(name, _)| name));
    let iterations = match draft.iterations.filter(|_| control != "autorun") {
        Some(Iterations::Fixed(count)) if count == 1 || pipelined != Some(true) => {
            Some(count.to_string())
        }
        Some(Iterations::Argument(index)) if !counts.is_empty() && pipelined != Some(true) => {
            Some(index.get(&counts).to_string())
        }
        _ => None,
    };
    (Map::default().with("latency", draft.latency))
        .maybe("stall_enable", draft.stall_enable)
        .maybe("iterations", iterations)
        .maybe("pipelined", pipelined)
}
