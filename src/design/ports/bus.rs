//! The ports of the bus in front of the registers.

use super::interface::{Group, Interface, Kind};
use crate::Design;
use crate::design::board::Board;
use crate::design::bus::{Agent, Bus};
use crate::design::protocol::{AvalonRole, AxiLiteRole, Member, READ_LATENCY, Role, RoleInfo};

impl Design {
    /// `None` with no board and no register block.
    pub(crate) fn agent(&self) -> Option<Agent> {
        if let Some(board) = &self.board {
            return Some(board.agent(self));
        }
        let csr = self.csr.as_ref()?;
        let (space, has_errors) = (csr.space, csr.settings.errors.is_some());
        let prefix = match space.bus {
            Bus::AvalonMm => "csr_ring_root_avs",
            Bus::Axi4Lite => "csr_axil",
        };
        Some(Agent { space, domain: self.bus_domain, prefix, purpose: "Registers", has_errors })
    }
}

impl Board {
    pub fn agent(&self, design: &Design) -> Agent {
        let (prefix, purpose) = ("kernel_interface", "Kernel interface");
        Agent { space: self.space, domain: design.bus_domain, prefix, purpose, has_errors: false }
    }
}

impl Agent {
    /// The most reads that it can have taken and not yet answered.
    pub fn pending_reads(&self) -> u32 {
        READ_LATENCY
    }

    /// The most writes that it can have taken and not yet answered, if it has `writeresponsevalid`.
    pub fn pending_write_responses(&self) -> Option<u32> {
        (self.has_errors && self.space.bus == Bus::AvalonMm).then_some(READ_LATENCY)
    }

    /// How many bytes one step of the address port moves.
    pub fn address_unit(&self) -> u64 {
        match self.space.bus {
            Bus::AvalonMm => self.space.word_bytes,
            Bus::Axi4Lite => 1,
        }
    }

    pub fn address_port_bits(&self) -> u32 {
        (self.space.span() / self.address_unit()).ilog2()
    }

    /// `bytes`, or `64-bit words`.
    pub fn address_unit_name(&self) -> String {
        match self.address_unit() {
            1 => "bytes".into(),
            bytes => format!("{}-bit words", 8 * bytes),
        }
    }

    /// The name of an outside port.
    pub fn port(&self, role: RoleInfo) -> String {
        role.name(self.prefix)
    }

    pub fn members(&self) -> Vec<Member> {
        let (address_bits, data_bits) = (self.address_port_bits(), self.space.data_bits());
        match self.space.bus {
            Bus::AvalonMm => {
                let members = AvalonRole::members(|role| match role {
                    AvalonRole::Address => Some(address_bits),
                    AvalonRole::ReadData | AvalonRole::WriteData => Some(data_bits),
                    AvalonRole::ByteEnable => Some(data_bits / 8),
                    AvalonRole::Read | AvalonRole::Write => Some(1),
                    AvalonRole::ReadDataValid | AvalonRole::WaitRequest => Some(1),
                    AvalonRole::BurstCount => None,
                    AvalonRole::Response => self.has_errors.then_some(2),
                    AvalonRole::WriteResponseValid => self.has_errors.then_some(1),
                });
                members.into_iter().map(|member| member.among(Role::Avalon)).collect()
            }
            Bus::Axi4Lite => (AxiLiteRole::members(address_bits, data_bits).into_iter())
                .map(|member| member.among(Role::AxiLite))
                .collect(),
        }
    }

    /// The agent's ports. The front end has them with no prefix.
    pub fn ports(&self, prefix: &str) -> Group {
        let (purpose, bus, unit) = (self.purpose, self.space.bus, self.address_unit_name());
        let host = Interface::prefixed(prefix, Kind::Agent(*self), self.domain, self.members());
        Group::of(
            format!("{purpose}: {bus} agent. The address counts {unit}."),
            vec![host.flipped()],
        )
    }
}
