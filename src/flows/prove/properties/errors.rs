//! The responses of a bus with `errors`.

use std::ops::Range;

use super::PropertyBuilder;
use super::bus::{AT_PORT, LANES, PORT_READS};
use super::reads::any_of;
use crate::design::bus::{Agent, Bus};
use crate::design::protocol::{AvalonRole, AxiLiteRole};
use crate::design::regmap::Register;
use crate::design::shell::bus::AGENT;

impl PropertyBuilder<'_> {
    /// A subject of its own, so that the parts that assume the bus need not carry the whole map.
    pub(super) fn errors(&mut self, agent: &Agent) {
        self.begin("error responses".into(), agent.domain);
        self.subject().assumes_bus = true;
        let (checker, roles) = match agent.space.bus {
            Bus::AvalonMm => {
                use AvalonRole::*;
                let checker = self.outer_checker("avalon_errors", "");
                let checker =
                    self.probing_flip_flops(checker, AGENT, &[("writing", 1), ("errors", 2)]);
                (
                    checker,
                    [ReadDataValid, WriteResponseValid, Response].map(AvalonRole::info).into(),
                )
            }
            Bus::Axi4Lite => {
                use AxiLiteRole::*;
                let checker = self.outer_checker("axi_errors", "").connect("reads", PORT_READS);
                (checker, Vec::from([BValid, BResp, RValid, RResp].map(AxiLiteRole::info)))
            }
        };
        let any = self.touches(|_| true);
        let writable = self.touches(|register| register.access.writes());
        let checker = (checker.connect("writes", AT_PORT.writes))
            .connect("misses", format!("{} ? !{writable} : !{any}", AT_PORT.writes))
            .connect("reading", AT_PORT.reading)
            .connect_all(roles.into_iter().map(|role| (role.suffix, agent.port(role))));
        self.add(checker);
    }

    /// Whether this cycle's access enables a byte of one of the chosen registers.
    fn touches(&self, is_chosen: fn(&Register) -> bool) -> String {
        let mut spans: Vec<Range<u64>> = Vec::new();
        for register in self.design.regmap.registers().filter(|register| is_chosen(register)) {
            match spans.last_mut().filter(|span| span.end == register.address) {
                Some(span) => span.end = register.end(),
                None => spans.push(register.address..register.end()),
            }
        }
        let (word, size) = (AT_PORT.word, self.word_bytes());
        let touches = |span: Range<u64>| {
            let (first, last) = (span.start / size, (span.end - 1) / size);
            let (below, through) = (span.start % size, (span.end - 1) % size + 1);
            format!(
                "({word} >= 64'd{first} && {word} <= 64'd{last} && ({LANES} \
                 & ({word} == 64'd{first} ? ~0 << {below} : ~0) \
                 & ({word} == 64'd{last} ? ~(~0 << {through}) : ~0)) != 0)"
            )
        };
        any_of(&Vec::from_iter(spans.into_iter().map(touches)))
    }
}
