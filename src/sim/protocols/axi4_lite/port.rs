//! An AXI4-Lite port: five channels with the same handshake.

use crate::design::protocol::AxiLiteRole;
use crate::sim::wire::Wire;
use crate::sim::{Circuit, Error};

/// A channel's values, in the order of its wires. The value of a missing wire is 0.
pub type ChannelPayload = [u64; 2];

#[derive(Clone, Debug)]
pub struct Channel {
    pub valid: Wire,
    pub ready: Wire,
    pub payload: Vec<Wire>,
}

#[derive(Clone, Debug)]
pub struct Axi4Lite {
    /// Address and protection.
    pub aw: Channel,
    /// Data and strobes.
    pub w: Channel,
    /// The response.
    pub b: Channel,
    /// Address and protection.
    pub ar: Channel,
    /// The response and data.
    pub r: Channel,
}

impl Axi4Lite {
    /// `wire` gives the signal for a role.
    pub fn bind(wire: impl Fn(AxiLiteRole) -> Result<Wire, Error>) -> Result<Self, Error> {
        use AxiLiteRole as Role;
        let channel = |valid, ready, payload: &[Role]| {
            let is_optional = |role| matches!(role, Role::AwProt | Role::ArProt);
            let payload = payload.iter().filter(|&&role| !is_optional(role) || wire(role).is_ok());
            let payload = payload.map(|&role| wire(role)).collect::<Result<_, _>>()?;
            Ok::<_, Error>(Channel { valid: wire(valid)?, ready: wire(ready)?, payload })
        };
        let bus = Self {
            aw: channel(Role::AwValid, Role::AwReady, &[Role::AwAddr, Role::AwProt])?,
            w: channel(Role::WValid, Role::WReady, &[Role::WData, Role::WStrb])?,
            b: channel(Role::BValid, Role::BReady, &[Role::BResp])?,
            ar: channel(Role::ArValid, Role::ArReady, &[Role::ArAddr, Role::ArProt])?,
            r: channel(Role::RValid, Role::RReady, &[Role::RResp, Role::RData])?,
        };
        if bus.word_bytes() > 8 {
            return Err(Error::Misuse("AXI4-Lite has at most 64 bits of data".into()));
        }
        Ok(bus)
    }

    pub fn host_wires(&self) -> impl Iterator<Item = &Wire> {
        let requests = [&self.aw, &self.w, &self.ar].into_iter();
        let requests = requests.flat_map(|channel| channel.payload.iter().chain([&channel.valid]));
        requests.chain([&self.b.ready, &self.r.ready])
    }

    pub fn channels(&self) -> [&Channel; 5] {
        [&self.aw, &self.w, &self.b, &self.ar, &self.r]
    }

    pub fn address_bits(&self) -> u32 {
        self.aw.payload[0].port.bits()
    }

    /// The width of `wstrb`, which has a bit for each byte.
    pub fn word_bytes(&self) -> u64 {
        self.w.payload[1].port.bits().into()
    }
}

impl Channel {
    /// The payload, if `valid` is high.
    pub fn offer(&self, circuit: &Circuit) -> Result<Option<ChannelPayload>, String> {
        if !self.valid.is_high(circuit)? {
            return Ok(None);
        }
        let mut payload = ChannelPayload::default();
        for (value, wire) in payload.iter_mut().zip(&self.payload) {
            *value = wire.value(circuit)?;
        }
        Ok(Some(payload))
    }

    /// Whether a transfer completes at the next clock edge.
    pub fn moves(&self, circuit: &Circuit) -> Result<bool, String> {
        Ok(self.valid.is_high(circuit)? && self.ready.is_high(circuit)?)
    }
}
