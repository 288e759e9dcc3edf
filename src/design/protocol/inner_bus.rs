//! The bus that every front end speaks to the register core, directly or through a board.
//!
//! It carries at most one access a cycle, and has no acknowledge. A write takes effect at the next
//! edge. A read's data comes [`READ_LATENCY`] cycles later, and then holds.

use strum::VariantArray;

use super::RoleInfo;
use crate::design::expr::Signal;
use crate::design::port::Port;

pub const READ_LATENCY: u32 = 2;
pub const PAUSE_RULE: &str = "High to block bus accesses in the next cycle.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum InnerBusRole {
    /// It counts words.
    Address,
    Read,
    ReadData,
    Write,
    WriteData,
    ByteEnable,
    /// High in the cycle of an access that must get SLVERR.
    Error,
    /// See [`PAUSE_RULE`].
    Pause,
}

impl InnerBusRole {
    pub fn info(self) -> RoleInfo {
        match self {
            Self::Address => RoleInfo::output("address"),
            Self::Read => RoleInfo::output("read"),
            Self::ReadData => RoleInfo::input("readdata"),
            Self::Write => RoleInfo::output("write"),
            Self::WriteData => RoleInfo::output("writedata"),
            Self::ByteEnable => RoleInfo::output("byteenable"),
            Self::Error => RoleInfo::input("error"),
            Self::Pause => RoleInfo::input("pause"),
        }
    }
}

/// One stretch of the inner bus, as the modules at its ends name it.
#[derive(Clone, Copy, Debug)]
pub struct InnerBus {
    pub prefix: &'static str,
    pub address_bits: u32,
    pub data_bits: u32,
    pub can_pause: bool,
    pub has_errors: bool,
}

impl InnerBus {
    pub fn signal(self, role: InnerBusRole) -> Signal {
        let bits = match role {
            InnerBusRole::Address => self.address_bits,
            InnerBusRole::ReadData | InnerBusRole::WriteData => self.data_bits,
            InnerBusRole::ByteEnable => self.data_bits / 8,
            InnerBusRole::Read
            | InnerBusRole::Write
            | InnerBusRole::Error
            | InnerBusRole::Pause => 1,
        };
        Signal::new(role.info().name(self.prefix), bits)
    }

    fn host_port(self, role: InnerBusRole) -> Port {
        Port::of(self.signal(role), role.info().direction)
    }

    /// The host's ports that carry an access, which are all but the pause.
    pub fn access_ports(self) -> impl Iterator<Item = Port> {
        let roles = InnerBusRole::VARIANTS.iter().filter(move |&&role| {
            role != InnerBusRole::Pause && (role != InnerBusRole::Error || self.has_errors)
        });
        roles.map(move |&role| self.host_port(role))
    }

    /// The host's port for the pause, if this stretch has one.
    pub fn pause_port(self) -> Option<Port> {
        self.can_pause.then(|| self.host_port(InnerBusRole::Pause))
    }

    /// All the host's ports.
    pub fn ports(self) -> impl Iterator<Item = Port> {
        self.access_ports().chain(self.pause_port())
    }
}
