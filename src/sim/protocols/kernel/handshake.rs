//! Checks the `busy` and `ap_ctrl_hs` handshakes: that the shell starts and ends each run in the
//! right cycle, and that the kernel has really finished by then.

use super::port::{HandshakePorts, RunPorts};
use crate::sim::Circuit;
use crate::sim::wire::Wire;
use crate::text::counted;

/// For how long a run that may have ended too early is watched. The end of a test waits as long.
const WATCH_CYCLES: u64 = 256;
/// A run that starts this soon after another has ended may meet that one's late `busy`.
const SOON_CYCLES: u64 = 8;

#[derive(Default)]
pub struct HandshakeChecker {
    /// A dummy kernel's outputs are random wherever the shell must ignore them, so they say nothing
    /// about its runs.
    pub trusts_kernel: bool,
    state: State,
}

#[derive(Clone, Copy, Default)]
struct State {
    /// The run in progress still needs `ap_ready`, and still needs `ap_done` or a low `busy`.
    needs_ready: bool,
    needs_end: bool,
    follows_start: bool,
    /// `busy` or `ap_done` in the last cycle. `None` if it was unknown, or there was no such cycle.
    was_high: Option<bool>,
    /// `ap_done` has not been low since before `ap_start` rose.
    is_stale: bool,
    /// The cycles since a run ended on a level that may have been left over from before it.
    doubt: Option<u64>,
    /// `busy` also rises with no run to explain it, so a late one cannot be told from that.
    is_noisy: bool,
    /// `busy` rose in the last cycle.
    has_just_risen: bool,
    /// `busy` never rose in the latest run that ended.
    was_unanswered: bool,
    /// A run has just started soon after such a run, with the same inputs.
    is_rerun: bool,
    /// Runs since reset in which `busy` never rose.
    unanswered_runs: u64,
}

impl HandshakeChecker {
    pub fn reset(&mut self) {
        self.state = State::default();
    }

    /// Whether it is counting cycles.
    pub fn is_watching(&self) -> bool {
        self.state.doubt.is_some()
    }

    /// A run with nothing to do may leave `busy` low, but so does one whose `busy` is too late.
    pub fn note(&self, ports: &HandshakePorts) -> Option<String> {
        let HandshakePorts::Busy { busy, .. } = ports else { return None };
        let (label, runs) = (&busy.label, self.state.unanswered_runs);
        (runs > 0).then(|| {
            let runs = counted(runs, "run");
            format!("{label} did not rise for {runs}, which ended in the cycle after `start`")
        })
    }

    /// What a run that hangs has failed to do.
    pub fn omission(&self, ports: &HandshakePorts) -> String {
        let short = |wire: &Wire| {
            let (role, rest) = wire.label.split_once(" of kernel ").unwrap_or((&wire.label, ""));
            format!("{role}{}", rest.find(" (").map_or("", |ports| &rest[ports..]))
        };
        match (ports, self.state.needs_ready, self.state.needs_end) {
            (HandshakePorts::Busy { busy, .. }, ..) => format!("has not lowered {}", short(busy)),
            (HandshakePorts::ApCtrlHs { done, ready, .. }, true, true) => {
                format!("has raised neither {} nor {}", short(ready), short(done))
            }
            (HandshakePorts::ApCtrlHs { ready, .. }, true, false) => {
                format!("has not raised {}", short(ready))
            }
            (HandshakePorts::ApCtrlHs { done, .. }, false, _) => {
                format!("has not raised {}", short(done))
            }
        }
    }

    /// Returns whether the run's results are on the kernel's ports. `repeats_inputs` says that a run
    /// starts with the inputs of the one before.
    pub fn sample(
        &mut self,
        ports: &HandshakePorts,
        run: &RunPorts,
        repeats_inputs: bool,
        circuit: &Circuit,
    ) -> Result<bool, String> {
        let (starts, before) = (run.start.is_high(circuit)?, self.state);
        let doubt = before.doubt.map(|cycles| cycles + 1);
        self.state.doubt = doubt.filter(|&cycles| cycles < WATCH_CYCLES && !starts);
        self.state.follows_start = starts;
        self.state.is_rerun =
            repeats_inputs && before.was_unanswered && doubt.is_some_and(|it| it <= SOON_CYCLES);
        let ends = match ports {
            HandshakePorts::Busy { start, busy } => {
                start.expect_level(circuit, starts)?;
                self.follow_busy(busy, starts, before, circuit)?
            }
            HandshakePorts::ApCtrlHs { start, done, ready, idle } => {
                start.expect_level(circuit, starts || before.needs_ready)?;
                self.follow_ap_ctrl_hs([done, ready, idle], starts, before, circuit)?
            }
        };
        let was_running = starts || before.needs_ready || before.needs_end;
        let is_running = self.state.needs_ready || self.state.needs_end;
        run.done.expect_level(circuit, was_running && !is_running)?;
        Ok(ends)
    }

    fn follow_busy(
        &mut self,
        busy: &Wire,
        starts: bool,
        before: State,
        circuit: &Circuit,
    ) -> Result<bool, String> {
        let rises = self.rises(busy, circuit);
        let ends = before.needs_end && !busy.is_high(circuit)?;
        if rises && !starts && !before.needs_end {
            if let Some(cycles) = self.state.doubt.filter(|_| !before.is_noisy) {
                return Err(format!(
                    "{} rises {} after `start`, when the run has already ended: it must be high from the cycle after `start`",
                    busy.label,
                    counted(cycles + 1, "cycle")
                ));
            }
            self.state.is_noisy = true;
        }
        if before.is_rerun && !ends && !before.is_noisy {
            return Err(format!(
                "{} rises only after a second `start` with the same arguments, when the first run has already ended: it must be high from the cycle after `start`",
                busy.label
            ));
        }
        if ends && !self.trusts_kernel {
            self.state.doubt = before.follows_start.then_some(0);
            self.state.was_unanswered = before.follows_start && !before.has_just_risen;
            self.state.unanswered_runs += u64::from(self.state.was_unanswered);
        }
        self.state.has_just_risen = rises;
        self.state.needs_end = starts || (before.needs_end && !ends);
        Ok(ends)
    }

    fn follow_ap_ctrl_hs(
        &mut self,
        [done, ready, idle]: [&Wire; 3],
        starts: bool,
        before: State,
        circuit: &Circuit,
    ) -> Result<bool, String> {
        let rises = self.rises(done, circuit);
        let is_low = self.state.was_high == Some(false);
        self.state.is_stale =
            !is_low && if starts { before.was_high == Some(true) } else { before.is_stale };
        self.state.needs_ready = (starts || before.needs_ready) && !ready.is_high(circuit)?;
        let needs_end = starts || before.needs_end;
        let ends = match (needs_end, self.state.needs_ready) {
            (false, _) => false,
            (true, false) => done.is_high(circuit)?,
            // The block has not taken the start, so this may be the `ap_done` of an idle block.
            (true, true) if starts || is_low || idle.is_raised(circuit) => false,
            (true, true) => done.is_high(circuit)? && !idle.is_high(circuit)?,
        };
        if rises && !needs_end && !self.trusts_kernel {
            let label = &done.label;
            if self.state.doubt.is_some() {
                return Err(format!(
                    "{label} rises again after it ended the run: it was still high from before `ap_start`, and must fall as that rises"
                ));
            }
            if self.state.needs_ready && !idle.is_raised(circuit) {
                return Err(format!(
                    "{label} rises twice in one run: `ap_start` holds until `ap_ready`, so the block has run again"
                ));
            }
        }
        if ends && self.state.is_stale && !self.trusts_kernel {
            self.state.doubt = Some(0);
        }
        self.state.needs_end = needs_end && !ends;
        Ok(ends)
    }

    /// Records this cycle's level, and returns whether that follows a known low.
    fn rises(&mut self, wire: &Wire, circuit: &Circuit) -> bool {
        let level = circuit.get(wire.port).map(|level| level == 1);
        (std::mem::replace(&mut self.state.was_high, level), level) == (Some(false), Some(true))
    }
}
