//! What `ports: intel` changes, so that the top fits an instantiation of the IP from Intel's compiler.

use super::interface::{Group, Interface, Kind, RolePort};
use crate::design::domain::DomainId;
use crate::design::end::Side;
use crate::design::port::{Direction, Port};
use crate::design::protocol::Role;

pub const FREEZE: &str = "freeze";
pub const EXCEPTION_BUS: &str = "device_exception_bus";
pub const EXCEPTION_BUS_BITS: u32 = 64;

/// The prefix of a stream's port names. Read and write are as the design sees them.
pub fn stream_prefix(pipe: &str, side: Side) -> String {
    let verb = if side == Side::Entering { "read" } else { "write" };
    format!("avm_channel_id_acl_c_{pipe}_pipe_channel_{verb}")
}

pub(super) fn ports() -> Group {
    let freeze = Port::new(FREEZE, Direction::Input, 1);
    let freeze = RolePort { role: Role::Value, designer_role: FREEZE, port: freeze };
    let exceptions = Port::new(EXCEPTION_BUS, Direction::Output, EXCEPTION_BUS_BITS);
    Group::of(
        format!("As on Intel's IP. {FREEZE} is ignored, and {EXCEPTION_BUS} is always 0."),
        vec![
            Interface::single(Kind::Conduit, DomainId::DEFAULT, freeze),
            Interface::value(DomainId::DEFAULT, exceptions),
        ],
    )
}
