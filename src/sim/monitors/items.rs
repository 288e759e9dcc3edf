//! Keeps a sample of the items that enter a cluster, however long the test is.

use crate::design::end::Side;
use crate::design::ports::{self, CLOCK, Direction, ENABLE, ITEM_VALID, RESET, flatten};
use crate::design::{Design, Kernel};
use crate::sim::{Circuit, Error, Model, Port};

/// After this many batches, only those whose number is a power of two are kept.
const FIRST_BATCHES: u64 = 8;
const ITEMS_PER_BATCH: usize = 32;

/// The ports of a cluster's module, grouped by purpose.
pub struct ClusterPorts {
    /// The inputs that are valid only in the cycle that an item enters.
    pub item: Vec<ports::Port>,
    /// The other arguments, and the globals.
    pub settings: Vec<ports::Port>,
    pub results: Vec<ports::Port>,
}

impl ClusterPorts {
    fn new(design: &Design, kernel: &Kernel) -> Self {
        let names = design.item_inputs(kernel);
        let inputs = flatten(design.kernel_ports(kernel)).filter(|port| {
            port.direction == Direction::Input
                && ![CLOCK, RESET, ENABLE, ITEM_VALID].contains(&port.name.as_str())
        });
        let (item, settings) = inputs.partition(|port| names.contains(&port.name));
        Self { item, settings, results: design.cluster_payloads(kernel, Side::Entering) }
    }
}

/// Distinct items that entered with the same settings. Each list holds the words of its ports, one
/// port after another.
pub struct Batch {
    pub settings: Vec<u64>,
    pub items: Vec<Vec<u64>>,
}

pub struct ItemMonitor {
    pub kernel: usize,
    pub ports: ClusterPorts,
    item: Vec<Port>,
    settings: Vec<Port>,
    pub batches: Vec<Batch>,
    /// The settings of the latest item, and how many batches there have been, kept or not.
    latest: Vec<u64>,
    begun: u64,
    pub cycles_before_first: u64,
}

impl ItemMonitor {
    pub fn new(design: &Design, index: usize, model: &Model) -> Result<Self, Error> {
        let kernel = &design.kernels[index];
        let ports = ClusterPorts::new(design, kernel);
        let bind = |ports: &[ports::Port]| -> Result<_, Error> {
            ports.iter().map(|port| model.port(&kernel.shell_port(&port.name))).collect()
        };
        Ok(Self {
            kernel: index,
            item: bind(&ports.item)?,
            settings: bind(&ports.settings)?,
            ports,
            batches: Vec::new(),
            latest: Vec::new(),
            begun: 0,
            cycles_before_first: 0,
        })
    }

    pub fn sample(&mut self, item_enters: bool, circuit: &Circuit) {
        if !item_enters {
            self.cycles_before_first += u64::from(self.begun == 0);
            return;
        }
        let settings = self.settings.iter().flat_map(|&port| circuit.known_bits(port));
        let is_new = self.begun == 0 || !settings.clone().eq(self.latest.iter().copied());
        if is_new {
            self.latest.clear();
            self.latest.extend(settings);
            self.begun += 1;
        }
        if self.begun > FIRST_BATCHES && !self.begun.is_power_of_two() {
            return;
        }
        if is_new {
            self.batches.push(Batch { settings: self.latest.clone(), items: Vec::new() });
        }
        let item = self.item.iter().flat_map(|&port| circuit.known_bits(port));
        if let Some(Batch { items, .. }) = self.batches.last_mut()
            && items.len() < ITEMS_PER_BATCH
            && !items.iter().any(|known| item.clone().eq(known.iter().copied()))
        {
            items.push(item.collect());
        }
    }
}
