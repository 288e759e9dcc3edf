//! Avalon-MM, for the control bus and for a kernel's memory ports.

use strum::VariantArray;

use super::{Member, RoleInfo};

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum AvalonRole {
    Address,
    Read,
    ReadData,
    ReadDataValid,
    Write,
    WriteData,
    ByteEnable,
    WaitRequest,
    BurstCount,
    Response,
    WriteResponseValid,
}

impl AvalonRole {
    pub fn info(self) -> RoleInfo {
        match self {
            Self::Address => RoleInfo::output("address"),
            Self::Read => RoleInfo::output("read"),
            Self::ReadData => RoleInfo::input("readdata"),
            Self::ReadDataValid => RoleInfo::input("readdatavalid"),
            Self::Write => RoleInfo::output("write"),
            Self::WriteData => RoleInfo::output("writedata"),
            Self::ByteEnable => RoleInfo::output("byteenable"),
            Self::WaitRequest => RoleInfo::input("waitrequest"),
            Self::BurstCount => RoleInfo::output("burstcount"),
            Self::Response => RoleInfo::input("response"),
            Self::WriteResponseValid => RoleInfo::input("writeresponsevalid"),
        }
    }

    /// `bits` gives the width of each signal that the interface has.
    pub fn members(bits: impl Fn(Self) -> Option<u32>) -> Vec<Member<Self>> {
        let member = |&role: &Self| Some(Member { role, info: role.info(), bits: bits(role)? });
        Self::VARIANTS.iter().filter_map(member).collect()
    }
}
