//! The register core: every kernel's control, arguments and csr pipes, behind the inner bus.

use std::collections::HashSet;
use std::ops::Range;

use askama::Template;

use super::File;
use super::library::{Library, Module};
use super::parts::{Comment, Header, Names, PortList, Section, Unused, concatenation, declaration};
use crate::csr;
use crate::design::pipe::{Pipe, Side, Stream};
use crate::design::ports::{self, Direction, Group, Port, RESET};
use crate::design::{Csr, Design, Kernel};

pub const INTERRUPT: &str = "irq";

#[derive(Template)]
#[template(path = "rtl/registers.v", escape = "none")]
struct Registers<'a> {
    header: &'a Header,
    ports: PortList,
    blocks: Vec<Block>,
    readable: Vec<ReadableWord>,
    data_bits: u32,
    unused: Unused,
}

/// One kernel's registers.
struct Block {
    control: Section,
    free: String,
    finished: String,
    host_registers: Vec<HostRegister>,
    /// Each argument's port, and the register that it is loaded from.
    copies: Vec<(String, String)>,
    kernel_registers: Vec<KernelRegister>,
}

/// A register that the host writes.
struct HostRegister {
    comment: Comment,
    /// `None` when the register is a port.
    declaration: Option<String>,
    words: Vec<WrittenWord>,
    always_valid: Option<String>,
}

/// The part of a register that one bus word holds.
struct WrittenWord {
    target: String,
    bits: usize,
    address: String,
    lanes: Vec<Lane>,
}

struct Lane {
    index: u32,
    target: String,
    source: String,
}

/// A register that keeps a kernel's latest beat.
struct KernelRegister {
    comment: Comment,
    name: String,
    bits: u32,
    declaration: String,
    data: String,
    valid: String,
    ready: String,
}

struct ReadableWord {
    title: String,
    address: String,
    value: String,
}

pub fn module_name(design: &Design) -> String {
    format!("{}_registers", design.shell_name())
}

/// The bus that every front end speaks, as the core sees it.
pub fn inner_bus(csr: &Csr) -> Vec<Port> {
    let roles = csr
        .roles()
        .into_iter()
        .filter(|port| !["waitrequest", "readdatavalid"].contains(&port.name.as_str()));
    roles.map(|port| Port { name: format!("bus_{}", port.name), ..port }).collect()
}

/// The shell's ports that the core serves for this kernel. They keep their names.
pub fn kernel_ports(design: &Design, kernel: &Kernel) -> Group {
    let streams = kernel.pipes.iter().map(|&(pipe, side)| (&design.pipes[pipe], side));
    let mut elsewhere = HashSet::from([kernel.shell_port(RESET)]);
    for (pipe, side) in streams.filter(|(pipe, _)| pipe.csr_end().is_none()) {
        let roles = pipe.payload().into_iter().map(|(role, _)| role).chain(["valid", "ready"]);
        elsewhere.extend(roles.filter_map(|role| Some(pipe.end(side).stream()?.signal(role))));
    }
    let mut facing = design.kernel_facing_ports(kernel);
    facing.ports.retain(|port| !elsewhere.contains(&port.name));
    Group::new(facing.title, facing.ports)
}

pub fn module(design: &Design, csr: &Csr, library: &mut Library<'_>) -> File {
    let mut groups = vec![
        ports::clock_and_reset(),
        Group::new(
            "A read or write takes effect at the next edge, and read data follows it by one cycle.",
            inner_bus(csr),
        ),
        Group::new(
            "Some kernel's finish counter is not 0.",
            vec![Port::new(INTERRUPT, Direction::Output, 1)],
        ),
    ];
    groups.extend(design.kernels.iter().map(|kernel| kernel_ports(design, kernel)));
    let about = format!("The registers, in version {} of Intel's CSR layout.", csr.version.number);
    let header = &Header::new(design, module_name(design), &about);
    let mut core = Core {
        csr,
        names: Names::new(&header.name, &groups),
        reg_ports: HashSet::from(["bus_readdata".into()]),
        readable: Vec::new(),
        // Bit 0 is the start bit.
        used_writedata: 1,
        unused: Vec::new(),
    };
    let blocks = design.kernels.iter().map(|kernel| core.block(design, kernel, library)).collect();
    let unused = Unused {
        reason: "No register needs these.",
        signals: [core.unused_writedata(), core.unused].concat(),
        name: core.names.fresh("unused_inputs"),
    };
    let ports = PortList::new(&groups, &core.reg_ports);
    File::rtl(
        header,
        &Registers {
            header,
            ports,
            blocks,
            readable: core.readable,
            data_bits: csr.data_bits(),
            unused,
        },
    )
}

/// What the blocks share, gathered as each is built.
struct Core<'a> {
    csr: &'a Csr,
    names: Names,
    reg_ports: HashSet<String>,
    readable: Vec<ReadableWord>,
    used_writedata: u64,
    unused: Vec<String>,
}

impl Core<'_> {
    fn block(&mut self, design: &Design, kernel: &Kernel, library: &mut Library<'_>) -> Block {
        let mut block = self.control(kernel, library);
        for arg in &kernel.args {
            let title = format!(
                "Argument {}, {} at byte {:#x}, staged for the next run.",
                arg.name, arg.ty, arg.address
            );
            let staged = self.names.fresh(format!("{}_{}_staged", kernel.name, arg.name));
            block.host_registers.push(HostRegister {
                comment: Comment::new(2, &title, &arg.description),
                declaration: Some(declaration("reg", arg.ty.bits(), &staged)),
                words: self.written_words(&staged, arg.address, arg.ty.bits()),
                always_valid: None,
            });
            self.reg_ports.insert(kernel.shell_port(&arg.port()));
            block.copies.push((kernel.shell_port(&arg.port()), staged));
        }
        for (pipe, end) in design.csr_pipes(kernel) {
            match (end.side, pipe.from.stream().or(pipe.to.stream())) {
                (Side::Entering, Some(stream)) => {
                    block.host_registers.push(self.pipe_from_host(pipe, stream, end.address))
                }
                (Side::Leaving, Some(stream)) => {
                    block.kernel_registers.push(self.pipe_to_host(pipe, stream, end.address))
                }
                (_, None) => unreachable!("a kernel's pipe has a stream at that kernel"),
            }
        }
        block
    }

    fn control(&mut self, kernel: &Kernel, library: &mut Library<'_>) -> Block {
        let (version, count_bits) = (self.csr.version, self.csr.finish_counter_bits);
        let [status, start, counter] = [version.status, version.start, version.finish_counter]
            .map(|offset| kernel.base + offset);
        let title = format!(
            "Kernel {}: status at byte {status:#x}, start at {start:#x}, finish counter at {counter:#x}.",
            kernel.name
        );
        let mut control = Section::new(&title, &kernel.description);
        let mut wire = |suffix: &str, bits| {
            control.wire(self.names.fresh(format!("{}_{suffix}", kernel.name)), bits)
        };
        let [running, busy, finished] =
            ["running", "busy", "finished"].map(|suffix| wire(suffix, 1));
        let count = wire("count", count_bits);
        let free = wire(if kernel.args.is_empty() { "free_unused" } else { "free" }, 1);
        let instance = (library
            .instance(Module::Control, self.names.fresh(format!("{}_control", kernel.name))))
        .parameter("COUNT_BITS", count_bits)
        .connect(
            "start_write",
            format!(
                "bus_write && bus_address == {} && bus_byteenable[0] && bus_writedata[0]",
                self.word(start)
            ),
        )
        .connect("count_read", format!("bus_read && bus_address == {}", self.word(counter)))
        .connect("running", &running)
        .connect("busy", &busy)
        .connect("finished", &finished)
        .connect("count", &count)
        .connect("start", kernel.shell_port("start"))
        .connect("done", kernel.shell_port("done"))
        .connect("free", &free);
        control.instances.push(instance);

        let status_value = self.padded(&[
            (csr::DONE_BIT, 1, &finished),
            (csr::BUSY_BIT, 1, &busy),
            (csr::RUNNING_BIT, 1, &running),
            (csr::VERSION_SHIFT, 16, &format!("16'd{}", version.number)),
        ]);
        self.add_readable(status, format!("status of {}", kernel.name), status_value);
        let [low, high] = [0, 32].map(|shift| self.padded(&[(shift, count_bits, &count)]));
        self.add_readable(
            counter,
            format!("finish counter of {}", kernel.name),
            format!("upper_half_only ? {high} : {low}"),
        );
        Block {
            control,
            free,
            finished,
            host_registers: Vec::new(),
            copies: Vec::new(),
            kernel_registers: Vec::new(),
        }
    }

    fn pipe_from_host(&mut self, pipe: &Pipe, stream: &Stream, address: u64) -> HostRegister {
        let title = format!(
            "Pipe {}, {} at byte {address:#x}: it always offers the host's latest value.",
            pipe.name, pipe.ty
        );
        let data = stream.signal("data");
        self.reg_ports.insert(data.clone());
        self.unused.push(stream.signal("ready"));
        HostRegister {
            comment: Comment::new(2, &title, &pipe.description),
            declaration: None,
            words: self.written_words(&data, address, pipe.ty.bits()),
            always_valid: Some(stream.signal("valid")),
        }
    }

    fn pipe_to_host(&mut self, pipe: &Pipe, stream: &Stream, address: u64) -> KernelRegister {
        let title = format!(
            "Pipe {}, {} at byte {address:#x}: it keeps the kernel's latest value.",
            pipe.name, pipe.ty
        );
        let name = self.names.fresh(format!("{}_latest", pipe.name));
        let (bits, word_bits) = (pipe.ty.bits(), self.csr.data_bits());
        for low in (0..bits).step_by(word_bits as usize) {
            let part = low..bits.min(low + word_bits);
            let value = self.padded(&[(0, part.end - low, &select(&name, bits, part))]);
            self.add_readable(address + u64::from(low / 8), format!("pipe {}", pipe.name), value);
        }
        KernelRegister {
            comment: Comment::new(2, &title, &pipe.description),
            declaration: declaration("reg", bits, &name),
            name,
            bits,
            data: stream.signal("data"),
            valid: stream.signal("valid"),
            ready: stream.signal("ready"),
        }
    }

    /// Which byte lane of which word fills each byte of a register.
    fn written_words(&mut self, register: &str, address: u64, bits: u32) -> Vec<WrittenWord> {
        let word_bytes = self.csr.word_bytes;
        let bytes: Vec<_> =
            (0..bits).step_by(8).map(|low| low..bits.min(low + 8)).zip(address..).collect();
        let word = |bytes: &[(Range<u32>, u64)]| {
            let lanes = bytes.iter().map(|(part, byte)| {
                let index = (byte % word_bytes) as u32;
                self.used_writedata |= ((1 << part.len()) - 1) << (index * 8);
                Lane {
                    index,
                    target: select(register, bits, part.clone()),
                    source: bit_range(index * 8..index * 8 + part.len() as u32),
                }
            });
            let part = bytes[0].0.start..bytes[bytes.len() - 1].0.end;
            WrittenWord {
                lanes: lanes.collect(),
                address: self.word(bytes[0].1),
                bits: part.len(),
                target: select(register, bits, part),
            }
        };
        bytes
            .chunk_by(|(_, low), (_, high)| low / word_bytes == high / word_bytes)
            .map(word)
            .collect()
    }

    fn unused_writedata(&self) -> Vec<String> {
        let unused: Vec<_> =
            (0..self.csr.data_bits()).filter(|bit| self.used_writedata >> bit & 1 == 0).collect();
        let runs = unused.chunk_by(|low, high| low + 1 == *high);
        runs.map(|run| format!("bus_writedata{}", bit_range(run[0]..run[0] + run.len() as u32)))
            .collect()
    }

    fn add_readable(&mut self, byte: u64, what: String, value: String) {
        self.readable.push(ReadableWord {
            title: format!("Byte {byte:#x}: {what}."),
            address: self.word(byte),
            value,
        });
    }

    /// The address of the word that holds this byte, as a literal.
    fn word(&self, byte: u64) -> String {
        let digits = self.csr.address_bits.div_ceil(4) as usize;
        format!("{}'h{:0digits$x}", self.csr.address_bits, byte / self.csr.word_bytes)
    }

    /// A bus word with zeros around the `fields`, which are lowest bit, width and expression, in rising order.
    fn padded(&self, fields: &[(u32, u32, &str)]) -> String {
        let zeros = |bits: u32| (bits > 0).then(|| format!("{bits}'d0"));
        let mut parts = Vec::new();
        let mut next = 0;
        for &(low, bits, expression) in fields {
            parts.extend(zeros(low - next).into_iter().chain([expression.into()]));
            next = low + bits;
        }
        parts.extend(zeros(self.csr.data_bits() - next));
        concatenation(&parts)
    }
}

fn bit_range(bits: Range<u32>) -> String {
    match bits.len() {
        1 => format!("[{}]", bits.start),
        _ => format!("[{}:{}]", bits.end - 1, bits.start),
    }
}

/// Part of a signal that is `width` bits wide, or its bare name for all of it.
fn select(signal: &str, width: u32, bits: Range<u32>) -> String {
    if bits == (0..width) { signal.into() } else { format!("{signal}{}", bit_range(bits)) }
}
