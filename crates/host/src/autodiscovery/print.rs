//! Writes the string. Each list below follows the order in which the runtime reads it.

use super::{Argument, Device, FORMAT, Global, Kernel, Pipe};

/// A group may hold any number of items that the runtime's `int` can count.
const LARGEST_WORK_GROUP: i32 = i32::MAX;
const BUFFER_ALIGNMENT: u64 = 1024;

/// Tokens, each without a space in it.
type Tokens = Vec<String>;

macro_rules! tokens {
    ($($token:expr),* $(,)?) => {
        vec![$($token.to_string()),*]
    };
}

impl Device {
    /// The autodiscovery string. No name may contain a space.
    #[doc(hidden)]
    pub fn to_text(&self) -> String {
        let [little_endian, private_to_device, has_argument_names, sideband_groups] = [0, 2, 1, 0];
        let bank = list([tokens![0, self.memory_bytes]]);
        let memory = [tokens!["DDR", private_to_device], bank].concat();
        let channels = self.pipes.iter().filter(|pipe| pipe.address.is_none()).map(channel);
        let device = [
            tokens![self.hash, self.board, little_endian],
            sections([memory]),
            list(channels),
            tokens![has_argument_names],
            list(self.globals.iter().map(global)),
            tokens![u8::from(self.has_csr)],
            list(self.pipes.iter().map(pipe)),
            tokens![sideband_groups],
        ];
        let kernels = sections(self.kernels.iter().map(kernel));
        [tokens![FORMAT], section(device.concat()), kernels].concat().join(" ")
    }
}

/// The number of tokens, then the tokens.
fn section(tokens: Tokens) -> Tokens {
    [tokens![tokens.len()], tokens].concat()
}

/// The number of entries, then each as a section.
fn sections(entries: impl IntoIterator<Item = Tokens>) -> Tokens {
    let entries: Vec<_> = entries.into_iter().map(section).collect();
    [tokens![entries.len()], entries.concat()].concat()
}

/// The number of entries, the length that they share, then the entries.
fn list(entries: impl IntoIterator<Item = Tokens>) -> Tokens {
    let entries = Vec::from_iter(entries);
    [tokens![entries.len(), entries.first().map_or(0, Vec::len)], entries.concat()].concat()
}

/// 1 and the names, or 0.
fn streaming(ports: Option<&[String]>) -> Tokens {
    [tokens![u8::from(ports.is_some())], ports.unwrap_or_default().to_vec()].concat()
}

fn channel(pipe: &Pipe) -> Tokens {
    let [to_device, to_host] = [pipe.is_from_host, !pipe.is_from_host].map(u8::from);
    tokens![pipe.name, to_device, to_host, pipe.bytes, pipe.depth]
}

fn pipe(pipe: &Pipe) -> Tokens {
    let [avalon_st_with_ready, avalon_mm, avalon_mm_with_ready] = [1, 2, 3];
    let (address, protocol) = match pipe.address {
        None => ("-".into(), avalon_st_with_ready),
        Some(address) if pipe.has_flag && !pipe.is_from_host => {
            (address.to_string(), avalon_mm_with_ready)
        }
        Some(address) => (address.to_string(), avalon_mm),
    };
    let place = tokens![pipe.name, pipe.name, u8::from(pipe.address.is_some()), address];
    let is_stall_free = u8::from(!pipe.has_flag);
    [place, channel(pipe).split_off(1), tokens![protocol, is_stall_free]].concat()
}

fn global(global: &Global) -> Tokens {
    let host_access = match (global.is_readable, global.is_writable) {
        (true, false) => 0,
        (false, true) => 1,
        (true, true) => 2,
        (false, false) => 3,
    };
    // If it could not be skipped, the runtime would try to program the device.
    let [can_skip_programming, is_in_csr, resets_on_reuse] = [1, 1, 0];
    let address = format!("{:#x}", global.address);
    let place = tokens![global.name, address, global.bytes, host_access];
    [place, tokens![can_skip_programming, is_in_csr, resets_on_reuse]].concat()
}

fn kernel(kernel: &Kernel) -> Tokens {
    let [no_monitor, one_lane, no_profile, is_sycl] = [0, 1, 0, 0];
    let is_invariant = u8::from(!kernel.is_ndrange);
    // The size that a group must have, its limits, the dimensions, and whether offsets are used.
    let work_items = match kernel.is_ndrange {
        true => [tokens![0, 0, 0], section(tokens![LARGEST_WORK_GROUP]), tokens![3, 1]],
        false => [tokens![1, 1, 1], section(tokens![1, 1, 1]), tokens![0, 0]],
    };
    let [printf_formats, local_memories] = [list([]), list([])];
    [
        tokens![kernel.name, kernel.base, kernel.bytes, kernel.fast_launch_depth],
        tokens![no_monitor, no_monitor, is_invariant, is_invariant, one_lane, no_profile],
        sections(kernel.args.iter().map(argument)),
        printf_formats,
        local_memories,
        work_items.concat(),
        tokens![is_sycl],
        streaming(kernel.streaming_ports.as_ref().map(|ports| &ports[..])),
    ]
    .concat()
}

fn argument(arg: &Argument) -> Tokens {
    let [by_value, global_space, plain, memory_object] = [0, 2, 0, 1];
    let [locations, qualifier, access] = [0; 3];
    let kind = match arg.is_buffer {
        true => tokens![global_space, memory_object, arg.bytes, BUFFER_ALIGNMENT],
        false => tokens![by_value, plain, arg.bytes, 1],
    };
    let type_name = if arg.type_name.is_empty() { "0" } else { &arg.type_name };
    let port = arg.port.as_ref().map(std::slice::from_ref);
    [kind, tokens![locations, qualifier, arg.name, type_name, access], streaming(port)].concat()
}
