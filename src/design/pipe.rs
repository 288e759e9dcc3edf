//! A pipe is an entering adapter, storage and a leaving adapter. This sizes the storage.

use super::registers::{Access, Register};
pub use crate::spec::pipe::Side;
use crate::text::Span;
use crate::value::Type;

#[derive(Clone, Debug)]
pub struct Pipe {
    pub name: String,
    pub description: String,
    pub ty: Type,
    pub packets: bool,
    pub min_capacity: u32,
    pub from: End,
    pub to: End,
}

#[derive(Clone, Debug)]
pub enum End {
    /// `port` starts the names of the kernel's own ports.
    Kernel {
        kernel: usize,
        port: String,
        stream: Stream,
    },
    AvalonSt(Stream),
    /// A register with no flag, at this byte address.
    Csr(u64),
}

/// An Avalon-ST interface of the shell.
#[derive(Clone, Debug)]
pub struct Stream {
    pub prefix: String,
    /// The name in the spec that the prefix was made from.
    pub origin: Span,
    pub ready_latency: u32,
}

#[derive(Clone, Debug)]
pub struct CsrEnd {
    pub side: Side,
    pub register: Register,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// The two ends are joined directly.
    None,
    /// Two beats in registers, one cycle deep.
    Skid,
    /// `2^address_bits` beats, two cycles deep: a RAM less the one address that an LFSR never
    /// reaches, and the RAM's output register.
    Fifo { address_bits: u32 },
}

impl End {
    pub fn stream(&self) -> Option<&Stream> {
        match self {
            Self::Kernel { stream, .. } | Self::AvalonSt(stream) => Some(stream),
            Self::Csr(_) => None,
        }
    }

    pub fn kernel(&self) -> Option<usize> {
        match self {
            Self::Kernel { kernel, .. } => Some(*kernel),
            _ => None,
        }
    }

    pub fn ready_latency(&self) -> u32 {
        self.stream().map_or(0, |stream| stream.ready_latency)
    }
}

impl Pipe {
    pub fn end(&self, side: Side) -> &End {
        match side {
            Side::Entering => &self.from,
            Side::Leaving => &self.to,
        }
    }

    pub fn ends(&self) -> [(Side, &End); 2] {
        [(Side::Entering, &self.from), (Side::Leaving, &self.to)]
    }

    pub fn csr_end(&self) -> Option<CsrEnd> {
        self.ends().into_iter().find_map(|(side, end)| match end {
            &End::Csr(address) => {
                let access = if side == Side::Entering { Access::Write } else { Access::Read };
                Some(CsrEnd {
                    side,
                    register: Register { address, ..Register::new(self.ty, access) },
                })
            }
            _ => None,
        })
    }

    /// The stream of a csr pipe, which has only one.
    pub fn only_stream(&self) -> &Stream {
        self.from.stream().or(self.to.stream()).expect("a csr pipe has a kernel at its other end")
    }

    /// The signals that travel with a beat, as role and width, from the lowest bits of a stored word.
    pub fn payload(&self) -> Vec<(&'static str, u32)> {
        let mut roles = vec![("data", self.ty.bits())];
        if self.packets {
            roles.extend([("startofpacket", 1), ("endofpacket", 1)]);
        }
        roles
    }

    pub fn payload_bits(&self) -> u32 {
        self.payload().iter().map(|(_, bits)| bits).sum()
    }

    pub fn storage(&self) -> Storage {
        let needed_by_protocol = match self.from.ready_latency() {
            // Registers between two kernels keep their logic in separate cycles.
            0 if self.from.kernel().is_some() && self.to.kernel().is_some() => 2,
            0 => 0,
            // A slot is tied up from its `ready` until the beat comes, for two cycles in the FIFO,
            // and for one more until `ready` can offer it again.
            latency => latency + 3,
        };
        match self.min_capacity.max(needed_by_protocol) {
            0 => Storage::None,
            1 | 2 => Storage::Skid,
            beats => Storage::Fifo { address_bits: beats.next_power_of_two().ilog2() },
        }
    }
}

impl Storage {
    pub fn capacity(self) -> u32 {
        match self {
            Self::None => 0,
            Self::Skid => 2,
            Self::Fifo { address_bits } => 1 << address_bits,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::Design;

    #[test]
    fn storage_is_the_least_that_holds_the_capacity_and_keeps_full_rate() {
        // (min_capacity, entering ready latency, beats held)
        let cases = [
            (0, 0, 0),
            (1, 0, 2),
            (2, 0, 2),
            (3, 0, 4),
            (16, 2, 16),
            (17, 0, 32),
            (0, 1, 4),
            (2, 5, 8),
            (0, 6, 16),
        ];
        for (min_capacity, latency, held) in cases {
            let yaml = format!(
                "{{name: t, pipes: [{{name: p, type: u8, min_capacity: {min_capacity}, \
                 from: {{protocol: avalon_st, ready_latency: {latency}}}, to: avalon_st}}]}}"
            );
            let design = Design::parse(&yaml, "t.yaml").unwrap();
            assert_eq!(design.pipes[0].storage().capacity(), held, "{yaml}");
        }
    }
}
