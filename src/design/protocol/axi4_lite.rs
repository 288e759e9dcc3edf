//! AXI4-Lite, for the control bus.

use strum::VariantArray;

use super::{Member, RoleInfo};

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum AxiLiteRole {
    AwAddr,
    AwProt,
    AwValid,
    AwReady,
    WData,
    WStrb,
    WValid,
    WReady,
    BResp,
    BValid,
    BReady,
    ArAddr,
    ArProt,
    ArValid,
    ArReady,
    RData,
    RResp,
    RValid,
    RReady,
}

impl AxiLiteRole {
    pub fn info(self) -> RoleInfo {
        match self {
            Self::AwAddr => RoleInfo::output("awaddr"),
            Self::AwProt => RoleInfo::output("awprot"),
            Self::AwValid => RoleInfo::output("awvalid"),
            Self::AwReady => RoleInfo::input("awready"),
            Self::WData => RoleInfo::output("wdata"),
            Self::WStrb => RoleInfo::output("wstrb"),
            Self::WValid => RoleInfo::output("wvalid"),
            Self::WReady => RoleInfo::input("wready"),
            Self::BResp => RoleInfo::input("bresp"),
            Self::BValid => RoleInfo::input("bvalid"),
            Self::BReady => RoleInfo::output("bready"),
            Self::ArAddr => RoleInfo::output("araddr"),
            Self::ArProt => RoleInfo::output("arprot"),
            Self::ArValid => RoleInfo::output("arvalid"),
            Self::ArReady => RoleInfo::input("arready"),
            Self::RData => RoleInfo::input("rdata"),
            Self::RResp => RoleInfo::input("rresp"),
            Self::RValid => RoleInfo::input("rvalid"),
            Self::RReady => RoleInfo::output("rready"),
        }
    }

    pub fn bits(self, address_bits: u32, data_bits: u32) -> u32 {
        match self {
            Self::AwAddr | Self::ArAddr => address_bits,
            Self::AwProt | Self::ArProt => 3,
            Self::WData | Self::RData => data_bits,
            Self::WStrb => data_bits / 8,
            Self::BResp | Self::RResp => 2,
            Self::AwValid | Self::WValid | Self::BValid | Self::ArValid | Self::RValid => 1,
            Self::AwReady | Self::WReady | Self::BReady | Self::ArReady | Self::RReady => 1,
        }
    }

    pub fn members(address_bits: u32, data_bits: u32) -> Vec<Member<Self>> {
        let member = |&role: &Self| Member {
            role,
            info: role.info(),
            bits: role.bits(address_bits, data_bits),
        };
        Self::VARIANTS.iter().map(member).collect()
    }
}
