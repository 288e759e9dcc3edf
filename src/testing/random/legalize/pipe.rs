//! Pipes and their ends.

use num_bigint::BigUint;

use super::Builder;
use super::module::StreamEnd;
use super::value::written;
use crate::spec::end::Side;
use crate::testing::random::draft::{self, End, Pipe};
use crate::testing::random::names::{Name, ports};
use crate::testing::random::yaml::{Map, list, spelled};
use crate::value::Type;

const INNER_ROLES: &str = "data valid ready startofpacket endofpacket empty";
const OTHER_ROLES: &str = "tdata tvalid tready tlast tkeep overflow underflow malformed clear";
/// The widest beat whose flag Intel's runtime finds.
const BOARD_FLAGGED_BITS: u32 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Endpoint {
    Family(usize),
    AvalonSt,
    Axi,
    Csr,
}

/// An end that has only the properties that it may have.
struct LegalEnd {
    endpoint: Endpoint,
    side: Side,
    draft: End,
    /// A family's `port`, once its first kernel has one.
    port: Option<String>,
}

impl LegalEnd {
    fn new(draft: &End, side: Side, families: &[draft::Family]) -> Self {
        let endpoint = match (draft.family.filter(|_| !families.is_empty()), draft.protocol) {
            (Some(index), _) => Endpoint::Family(index.index(families.len())),
            (_, "axi_stream" | "axi_streaming") => Endpoint::Axi,
            (_, "csr" | "avalon_mm" | "avalon_mm_uses_ready") => Endpoint::Csr,
            _ => Endpoint::AvalonSt,
        };
        let mut draft = draft.clone();
        let keep = |half: &mut Option<bool>| *half = half.filter(|&is_used| is_used);
        match (endpoint, side) {
            (Endpoint::Family(index), _) => {
                (draft.protocol, draft.uses_valid) = ("", None);
                if families[index].is_cluster {
                    (draft.kernel_protocol, draft.uses_ready) = (None, None);
                }
            }
            (Endpoint::Csr, Side::Entering) => keep(&mut draft.uses_ready),
            (Endpoint::Csr, Side::Leaving) => keep(&mut draft.uses_valid),
            _ => {}
        }
        if draft.protocol.ends_with("_uses_ready") {
            keep(&mut draft.uses_ready);
        }
        if side == Side::Leaving && ["avalon_streaming", "avalon_mm"].contains(&draft.protocol) {
            draft.uses_ready.get_or_insert(true);
        }
        if endpoint != Endpoint::AvalonSt {
            (draft.ready_latency, draft.first_symbol_is_high) = (None, None);
        }
        draft.ready_latency.take_if(|latency| *latency > 0 && draft.uses_ready == Some(false));
        let mut end = Self { endpoint, side, draft, port: None };
        end.draft.packed = end.draft.packed.filter(|_| end.is_axi());
        end
    }

    fn is_axi(&self) -> bool {
        match self.endpoint {
            Endpoint::Family(_) => self.draft.kernel_protocol == Some("axi_stream"),
            Endpoint::Axi => true,
            Endpoint::AvalonSt | Endpoint::Csr => false,
        }
    }

    fn is_plain_register(&self) -> bool {
        self.endpoint == Endpoint::Csr
            && [self.draft.uses_valid, self.draft.uses_ready].contains(&Some(false))
    }
}

impl Builder<'_> {
    /// One pipe, or one for each kernel where an end's module is shared.
    pub(super) fn pipes(&mut self, draft: &Pipe) -> Vec<Map> {
        let mut ends = [(&draft.from, Side::Entering), (&draft.to, Side::Leaving)]
            .map(|(end, side)| LegalEnd::new(end, side, &self.draft.families));
        let ty = self.ty(&draft.ty);
        let is_flagged =
            ends.iter().any(|end| end.endpoint == Endpoint::Csr && !end.is_plain_register());
        let ty = match ty.bits() > BOARD_FLAGGED_BITS && is_flagged && self.draft.board.is_some() {
            true => Type::Unsigned(BOARD_FLAGGED_BITS),
            false => ty,
        };
        let copies = ends.iter().map(|end| match end.endpoint {
            Endpoint::Family(index) => self.families[index].kernels.len(),
            _ => 1,
        });
        let copies = 0..copies.max().unwrap();
        if matches!(ends[0].endpoint, Endpoint::Family(index) if self.draft.families[index].is_cluster)
        {
            self.script.allow_results(matches!(ends[1].endpoint, Endpoint::Family(_)));
        }
        let payload = Payload::new(draft, ty.clone(), &ends);
        for end in &mut ends {
            let can_promise = end.side == Side::Entering && payload.uses_empty == Some(true);
            end.draft.packed.take_if(|is_packed| *is_packed && !can_promise);
        }
        let atomic = draft.atomic.filter(|_| ends.iter().any(LegalEnd::is_plain_register));
        let beat = self.script.value(&ty);
        let write = |copy| {
            let name = self.names.give(&draft.name, "p", |name| vec![format!("pipe {name}")]);
            self.count_registers(&ends, &ty, copy);
            let map = Map::default().with("name", &name).described(draft.description.as_ref());
            if let Some(transfer) = transfer(&ends) {
                self.script.pipe(&name, &payload, &transfer);
            }
            let [from, to] = ends.each_mut().map(|end| self.end(end, &name, copy));
            for end in &ends {
                self.join(end, &payload, &beat, reaches_test(&ends), (&name, copy));
            }
            map.and(payload.map()).maybe("atomic", atomic).with("from", from).with("to", to)
        };
        copies.map(write).collect()
    }

    /// Gives an end to its drawn module, if it has one, and the beat to that kernel's steps.
    fn join(
        &mut self,
        end: &LegalEnd,
        payload: &Payload,
        beat: &BigUint,
        is_tested: bool,
        (pipe, copy): (&str, usize),
    ) {
        let (Endpoint::Family(index), Some(port)) = (end.endpoint, &end.port) else { return };
        let family = &mut self.families[index];
        let (Some(module), member) = (&mut family.module, copy % family.kernels.len()) else {
            return;
        };
        let (is_axi, has_ready) = (end.is_axi(), end.draft.uses_ready != Some(false));
        let stream = StreamEnd { port, payload, is_axi, has_ready, beat, is_tested };
        match (member, end.side) {
            (0, Side::Entering) => module.write_stream(&stream),
            (0, Side::Leaving) => module.read_stream(&stream),
            _ => {}
        }
        let step =
            Map::default().with("pipe", pipe).with("data", list([written(&payload.ty, beat)]));
        let kernel = &mut family.kernels[member];
        match (is_tested, end.side) {
            (true, Side::Entering) => kernel.expects.push(step.maybe("packet", payload.packets)),
            (true, Side::Leaving) => kernel.sends.push(step),
            (false, _) => {}
        }
    }

    fn count_registers(&mut self, ends: &[LegalEnd; 2], ty: &Type, copy: usize) {
        let registers = ends.iter().filter(|end| end.endpoint == Endpoint::Csr).count() as u64;
        // With its flag, and the padding before each.
        let bytes = registers * (ty.bytes() as u64 + 24);
        self.has_csr_pipe |= registers > 0;
        match ends.each_ref().map(|end| end.endpoint) {
            [Endpoint::Family(index), _] | [_, Endpoint::Family(index)] => {
                let kernels = &mut self.families[index].kernels;
                let member = copy % kernels.len();
                kernels[member].register_bytes += bytes;
                kernels[member].has_block |= registers > 0;
            }
            _ => self.shared_bytes += bytes,
        }
    }

    fn end(&mut self, end: &mut LegalEnd, pipe: &str, copy: usize) -> String {
        let (key, word, properties) = match end.endpoint {
            Endpoint::Family(index) => {
                let family = &self.families[index];
                let member = copy % family.kernels.len();
                if member == 0 {
                    let draft = end.draft.name.clone().unwrap_or(Name::Word(pipe.into()));
                    let claims = |port: &str| {
                        [
                            family.shell_ports(port, INNER_ROLES),
                            family.passed_ports(port, OTHER_ROLES),
                        ]
                        .concat()
                    };
                    end.port = Some(self.names.give(&draft, "q", claims));
                }
                let port = end.port.as_ref().filter(|&port| port != pipe);
                let properties = (Map::default().maybe("port", port))
                    .maybe("protocol", end.draft.kernel_protocol)
                    .maybe("uses_ready", end.draft.uses_ready)
                    .maybe("packed", end.draft.packed);
                ("kernel", family.kernels[member].name.as_str(), properties)
            }
            _ => ("protocol", end.draft.protocol, self.properties(end, pipe)),
        };
        match properties.is_empty() && !end.draft.is_map {
            true => word.into(),
            false => Map::default().with(key, word).and(properties).to_string(),
        }
    }

    fn properties(&mut self, LegalEnd { endpoint, side, draft, .. }: &LegalEnd, pipe: &str) -> Map {
        let claims = |prefix: &str| ports(prefix, &format!("{INNER_ROLES} {OTHER_ROLES}"));
        // Intel's prefixes are distinct if the pipes' names are, and no drafted name resembles
        // them.
        let by_default = match (self.draft.ports, side) {
            (Some("intel"), _) => Vec::new(),
            (_, Side::Entering) => claims(&format!("{pipe}_in")),
            (_, Side::Leaving) => claims(&format!("{pipe}_out")),
        };
        let has_prefix =
            *endpoint != Endpoint::Csr && (draft.name.is_some() || !self.names.take(by_default));
        let name = draft.name.as_ref().unwrap_or(&Name::Plain);
        (Map::default().maybe("prefix", has_prefix.then(|| self.names.give(name, "s", claims))))
            .maybe("uses_valid", draft.uses_valid)
            .maybe("uses_ready", draft.uses_ready)
            .maybe("ready_latency", draft.ready_latency)
            .maybe("first_symbol_in_high_order_bits", draft.first_symbol_is_high)
            .maybe("packed", draft.packed)
    }
}

/// What a pipe carries, with only the keys that its ends allow.
pub struct Payload {
    pub ty: Type,
    min_capacity: Option<u32>,
    pub packets: Option<bool>,
    check_framing: Option<bool>,
    bits_per_symbol: Option<u32>,
    pub uses_empty: Option<bool>,
}

impl Payload {
    fn new(draft: &Pipe, ty: Type, ends: &[LegalEnd; 2]) -> Self {
        let has_csr = ends.iter().any(|end| end.endpoint == Endpoint::Csr);
        let has_axi = ends.iter().any(LegalEnd::is_axi);
        let can_queue = !ends.iter().any(LegalEnd::is_plain_register);
        let can_frame = !has_csr && ends[0].draft.uses_ready != Some(false);
        let bits = ty.bits();
        let divisors = Vec::from_iter((1..=bits).filter(|&symbol| bits.is_multiple_of(symbol)));
        let packets = draft.packets.filter(|&packets| can_frame || !packets);
        let payload = Self {
            ty,
            min_capacity: draft.min_capacity.filter(|&beats| can_queue || beats == 0),
            packets,
            check_framing: draft.check_framing.filter(|_| packets == Some(true)),
            bits_per_symbol: draft.bits_per_symbol.map(|index| *index.get(&divisors)),
            uses_empty: None,
        };
        let symbol = payload.symbol_bits();
        let can_be_empty =
            payload.packets == Some(true) && symbol < bits && (symbol == 8 || !has_axi);
        Self { uses_empty: draft.uses_empty.filter(|&is_used| can_be_empty || !is_used), ..payload }
    }

    pub fn symbol_bits(&self) -> u32 {
        let bits = self.ty.bits();
        self.bits_per_symbol.unwrap_or(if bits.is_multiple_of(8) { 8 } else { bits })
    }

    fn map(&self) -> Map {
        (Map::default().with("type", spelled(&self.ty)))
            .maybe("min_capacity", self.min_capacity)
            .maybe("packets", self.packets)
            .maybe("check_framing", self.check_framing)
            .maybe("bits_per_symbol", self.bits_per_symbol)
            .maybe("uses_empty", self.uses_empty)
    }
}

/// Whether a test can move single beats between a kernel at one end and the other end.
fn reaches_test([from, to]: &[LegalEnd; 2]) -> bool {
    let is_inside = [from, to].iter().all(|end| matches!(end.endpoint, Endpoint::Family(_)));
    let can_pause = ![from.draft.uses_valid, from.draft.uses_ready].contains(&Some(false));
    !is_inside && can_pause && !to.is_plain_register()
}

/// What a pipe does to the beats that pass through it.
pub struct Transfer {
    pub reverses_symbols: bool,
    pub keeps_only_the_last: bool,
}

/// `None` unless a test can drive one end and monitor the other, and can predict what arrives.
fn transfer([from, to]: &[LegalEnd; 2]) -> Option<Transfer> {
    let has_kernel = [from, to].iter().any(|end| matches!(end.endpoint, Endpoint::Family(_)));
    let may_drop = from.draft.uses_ready == Some(false);
    // A register repeats its value, and a stream with no valid goes on with zeros.
    let has_extra_beats = match to.is_plain_register() {
        true => from.endpoint != Endpoint::Csr && from.draft.uses_valid == Some(false),
        false => from.is_plain_register(),
    };
    let is_high_first = |end: &LegalEnd| end.draft.first_symbol_is_high == Some(true);
    (!has_kernel && !may_drop && !has_extra_beats).then(|| Transfer {
        reverses_symbols: is_high_first(from) != is_high_first(to),
        keeps_only_the_last: to.is_plain_register(),
    })
}
