//! Drives items into a cluster's module, with timings that its shell could produce.

use super::module::{Module, Trace};
use crate::design::ports::{ENABLE, ITEM_VALID, Port, RESET};
use crate::sim::monitors::{Batch, Held, ItemMonitor};
use crate::sim::{Error, Random};

/// How far past the stated latency the real one can be measured.
pub const MAX_EXTRA_LATENCY: u32 = 64;
/// The items to drive, in addition to those that fill the pipeline.
const ITEMS_PER_BATCH: u64 = 96;
/// A budget, which means fewer items where each needs a long run of its own.
const CYCLES_PER_BATCH: u64 = 4096;
const MIN_ITEMS: u64 = 8;
/// New settings get this long to reach every stage. After reset a module gets as long as the test
/// gave it.
const SETTLING_CYCLES: u64 = 32;
const MAX_START_UP_CYCLES: u64 = 100_000;
/// Less, since every [`Run`] starts from power-on.
const MAX_RUN_START_UP_CYCLES: u64 = 2048;
/// The longest that the exported inputs keep each of the values that the test gave them.
const MAX_HELD_CYCLES: u64 = 256;

#[derive(Clone, Copy)]
pub enum Data {
    /// The test's own items, over and over.
    Recorded,
    /// The test's own items, mixed with random ones.
    Mixed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    Dense,
    /// With a gap after each item.
    Sparse,
    /// Dense, with `enable` low now and then.
    Stalled,
}

/// Two stimuli with the same `data` and `run` have the same items.
#[derive(Clone, Copy)]
pub struct Stimulus {
    pub data: Data,
    /// The pipeline drains after this many items.
    pub run: Option<u64>,
    pub pace: Pace,
    /// Seeds the inputs between items.
    pub noise: u64,
}

/// One run from power-on. Its last item is likely to differ from the others, which are all alike.
#[derive(Clone, Copy)]
pub struct Run {
    pub data: Data,
    /// An index into the monitor's batches.
    pub batch: usize,
    pub items: u64,
    /// These seed the items, and the inputs before and after them.
    pub choice: u64,
    pub noise: u64,
}

struct Player<'a> {
    stimulus: Stimulus,
    module: &'a mut dyn Module,
    monitor: &'a ItemMonitor,
    outputs: &'a [Port],
    latency: u32,
    timing: Random,
    noise: Random,
    trace: Trace,
}

impl Stimulus {
    pub fn play(
        self,
        module: &mut dyn Module,
        monitor: &ItemMonitor,
        latency: u32,
    ) -> Result<Trace, Error> {
        let (ports, drain) = (&monitor.ports, u64::from(latency) + 2);
        let mut choice = Random::new(u64::MAX);
        let mut player = Player::new(self, module, monitor, &ports.results, latency);
        let affordable =
            self.run.map_or(u64::MAX, |run| run.saturating_mul(CYCLES_PER_BATCH) / drain);
        let count = affordable.clamp(MIN_ITEMS, ITEMS_PER_BATCH + u64::from(latency));
        for (index, batch) in monitor.batches.iter().enumerate() {
            let items = &batch.items;
            if index == 0 {
                player.start_up(&batch.settings, MAX_START_UP_CYCLES, items)?;
            }
            drive_all(player.module, &ports.settings, &batch.settings)?;
            player.lead_in(&batch.lead_in, items)?;
            player.pause(SETTLING_CYCLES, items)?;
            for (number, recorded) in (1..=count).zip(items.iter().cycle()) {
                let item = match self.data {
                    Data::Recorded => recorded.clone(),
                    Data::Mixed => mixed(&ports.item, items, &mut choice),
                };
                player.edge(Some(&item), items)?;
                let gap = match self.pace {
                    // The first few are alone in the pipeline, however long that is.
                    Pace::Sparse if number <= MIN_ITEMS => drain,
                    Pace::Sparse => player.timing.range(1..4),
                    Pace::Dense | Pace::Stalled => 0,
                };
                let ends_run = self.run.is_some_and(|run| number.is_multiple_of(run));
                player.pause(gap + if ends_run { drain } else { 0 }, items)?;
            }
            player.pause(drain + u64::from(MAX_EXTRA_LATENCY), items)?;
        }
        Ok(player.trace)
    }
}

impl Run {
    /// Traces these outputs until `tail` cycles after the last item.
    pub fn play(
        self,
        module: &mut dyn Module,
        monitor: &ItemMonitor,
        outputs: &[Port],
        tail: u32,
    ) -> Result<Trace, Error> {
        let Self { data, noise, .. } = self;
        let stimulus = Stimulus { data, run: None, pace: Pace::Dense, noise };
        let mut player = Player::new(stimulus, module, monitor, outputs, 0);
        let (ports, Batch { settings, items, .. }) = (&monitor.ports, &monitor.batches[self.batch]);
        let mut before = settings.clone();
        before[..ports.settings[..ports.arguments].iter().map(words_in).sum()].fill(0);
        player.start_up(&before, MAX_RUN_START_UP_CYCLES, items)?;
        for earlier in &monitor.batches[..=self.batch] {
            player.lead_in(&earlier.lead_in, items)?;
        }
        player.pause(SETTLING_CYCLES, items)?;
        // The arguments may come as late as the cycle of `start`, which is one before the first item.
        drive_all(player.module, &ports.settings, settings)?;
        player.pause(1, items)?;
        let mut choice = Random::new(self.choice);
        let [usual, last] = [(); 2].map(|()| match data {
            Data::Recorded => items[choice.range(0..items.len())].clone(),
            Data::Mixed => mixed(&ports.item, items, &mut choice),
        });
        (1..self.items).try_for_each(|_| player.edge(Some(&usual), items))?;
        player.edge(Some(&last), items)?;
        player.pause(tail.into(), items)?;
        Ok(player.trace)
    }
}

impl<'a> Player<'a> {
    fn new(
        stimulus: Stimulus,
        module: &'a mut dyn Module,
        monitor: &'a ItemMonitor,
        outputs: &'a [Port],
        latency: u32,
    ) -> Self {
        let (timing, noise) = (Random::new(u64::MAX - 1), Random::new(stimulus.noise));
        let trace = Trace::new(outputs.len());
        Self { stimulus, module, monitor, outputs, latency, timing, noise, trace }
    }

    fn start_up(&mut self, settings: &[u64], most: u64, items: &[Vec<u64>]) -> Result<(), Error> {
        self.module.power_on()?;
        drive_all(self.module, &self.monitor.ports.settings, settings)?;
        self.module.drive(RESET, &[0])?;
        self.pause(2, items)?;
        self.module.drive(RESET, &[1])?;
        self.pause(self.monitor.cycles_before_first.min(most), items)
    }

    fn lead_in(&mut self, changes: &[Held], items: &[Vec<u64>]) -> Result<(), Error> {
        for Held { words, cycles } in changes {
            for (port, words) in with_words(&self.monitor.ports.exports, words) {
                self.module.drive_export(&port.name, words)?;
            }
            self.pause(MAX_HELD_CYCLES.min(*cycles), items)?;
        }
        Ok(())
    }

    fn pause(&mut self, edges: u64, items: &[Vec<u64>]) -> Result<(), Error> {
        (0..edges).try_for_each(|_| self.edge(None, items))
    }

    /// An edge with `enable` high, after any stall. The inputs do not change during the stall.
    fn edge(&mut self, item: Option<&[u64]>, items: &[Vec<u64>]) -> Result<(), Error> {
        let ports = &self.monitor.ports;
        let words = match (item, self.stimulus.data) {
            (Some(item), _) => item.to_vec(),
            (None, Data::Mixed) => mixed(&ports.item, items, &mut self.noise),
            (None, Data::Recorded) => {
                let recorded = items.get(self.noise.range(0..=items.len()));
                recorded.cloned().unwrap_or_else(|| vec![0; items[0].len()])
            }
        };
        drive_all(self.module, &ports.item, &words)?;
        self.module.drive(ITEM_VALID, &[item.is_some().into()])?;
        // Only a result can stall a cluster.
        let may_stall = self.stimulus.pace == Pace::Stalled && self.trace.has_result(self.latency);
        if may_stall && self.timing.chance(0.3) {
            self.module.drive(ENABLE, &[0])?;
            self.trace.clock(self.module, self.outputs, None)?;
        }
        self.module.drive(ENABLE, &[1])?;
        self.trace.clock(self.module, self.outputs, Some(item.is_some()))
    }
}

fn words_in(port: &Port) -> usize {
    port.bits.div_ceil(u64::BITS) as usize
}

/// Each port with its own share of the words.
pub fn with_words<'a>(
    ports: &'a [Port],
    mut words: &'a [u64],
) -> impl Iterator<Item = (&'a Port, &'a [u64])> {
    ports.iter().map_while(move |port| Some((port, words.split_off(..words_in(port))?)))
}

fn drive_all(module: &mut dyn Module, ports: &[Port], words: &[u64]) -> Result<(), Error> {
    with_words(ports, words).try_for_each(|(port, words)| module.drive(&port.name, words))
}

/// Half of the items are the test's own, which reach states that random items would not. The others
/// are random values of every magnitude.
fn mixed(ports: &[Port], items: &[Vec<u64>], random: &mut Random) -> Vec<u64> {
    if random.chance(0.5) {
        return items[random.range(0..items.len())].clone();
    }
    let mut words = Vec::new();
    for port in ports {
        let bits = if random.chance(0.5) { port.bits } else { random.range(1..=port.bits) };
        let masks = (0..words_in(port) as u32)
            .map(|word| !u64::MAX.unbounded_shl(bits.saturating_sub(word * u64::BITS)));
        words.extend(masks.map(|mask| random.word() & mask));
    }
    words
}
