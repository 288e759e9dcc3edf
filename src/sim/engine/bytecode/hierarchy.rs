//! Flattens the modules of a design into signals, and the routines that they wake.

use std::collections::{BTreeSet, HashMap};

use reticle::ir::{
    Design, ExprId, ExprKind, Instance, Lvalue, Module, NetId, NetKind, Polarity, PortDir, Process,
    ProcessKind, Type,
};

use super::program::{Builder, PortWord, Program, Routine, RoutineId, Signal, SignalId, Slot};
use super::statements::Target;
use super::vectors::{Vector, fields, masks};
use super::word::{Word, ones};
use crate::sim::signals::Layout;

pub const MAX_WIDTH: u32 = 1 << 20;
/// Of instructions and turns of loops together. It also ends a loop that has no end.
const MAX_SIZE: usize = 1 << 22;
const MAX_SLOTS: u64 = 1 << 30;

/// `path` gives the full name of a port's net, like `top.shell.wire`.
pub fn translate(
    design: &Design,
    layout: &Layout,
    path: impl Fn(&str) -> String,
) -> Option<Program> {
    let top = design.top_module()?;
    let mut translator = Translator {
        design,
        out: Builder::default(),
        scope: Scope { module: top, nets: Vec::new(), rams: Vec::new() },
        named: HashMap::new(),
        driven: HashMap::new(),
        reads: BTreeSet::new(),
        counters: HashMap::new(),
        turns: 0,
    };
    translator.declare(top, top.name.as_str(), &HashMap::new())?;
    translator.contents(top.name.as_str())?;
    for (name, port) in &layout.ports {
        let signal = *translator.named.get(&path(name))?;
        let Vector { words, width, .. } = translator.out.slots_of(signal);
        (width == port.bits()).then_some(())?;
        if port.is_input() {
            translator.claim(&translator.whole(signal))?;
        }
        let Program { inputs, outputs, .. } = &mut translator.out.program;
        let words = port.words().zip(words).map(|(index, slot)| PortWord { index, slot, signal });
        if port.is_input() { inputs } else { outputs }.extend(words);
    }
    Some(translator.out.program)
}

/// One instance of a module.
pub struct Scope<'d> {
    pub module: &'d Module,
    pub nets: Vec<SignalId>,
    pub rams: Vec<SignalId>,
}

pub struct Translator<'d> {
    design: &'d Design,
    pub out: Builder,
    pub scope: Scope<'d>,
    named: HashMap<String, SignalId>,
    /// The bits that have a continuous driver.
    driven: HashMap<Slot, u64>,
    /// By the routine in hand.
    reads: BTreeSet<SignalId>,
    /// The present value of the counter of each loop that is being unrolled.
    pub counters: HashMap<SignalId, Vector>,
    pub turns: usize,
}

impl<'d> Translator<'d> {
    pub fn has_room(&self) -> bool {
        self.out.program.code.len() + self.turns < MAX_SIZE
    }

    /// Its slots, for the routine in hand to read.
    pub fn signal(&mut self, signal: SignalId) -> Vector {
        self.reads.insert(signal);
        self.out.slots_of(signal)
    }

    /// Enters a module, and returns the scope that was left. A port in `shared` is a signal of that.
    fn declare(
        &mut self,
        module: &'d Module,
        path: &str,
        shared: &HashMap<NetId, SignalId>,
    ) -> Option<Scope<'d>> {
        (!module.blackbox && module.cells.is_empty()).then_some(())?;
        let mut scope = Scope { module, nets: Vec::new(), rams: Vec::new() };
        for (id, net) in module.nets.iter() {
            let fill = if net.kind == NetKind::Wire { Word::z } else { Word::x };
            let signal = shared.get(&id).copied().or_else(|| self.out.declare(&net.ty, 0, fill))?;
            self.named.insert(format!("{path}.{}", net.name), signal);
            scope.nets.push(signal);
        }
        for memory in module.memories.values() {
            let depth = u32::try_from(memory.size).ok().filter(|_| memory.init.is_none())?;
            scope.rams.push(self.out.declare(&memory.elem, depth, Word::x)?);
        }
        Some(std::mem::replace(&mut self.scope, scope))
    }

    fn contents(&mut self, path: &str) -> Option<()> {
        let module = self.scope.module;
        for assign in &module.assigns {
            assign.delay.is_none().then_some(())?;
            let targets = self.targets(&assign.target)?;
            self.drive(&targets, |this| this.expression(assign.value))?;
        }
        module.processes.values().try_for_each(|process| self.process(process))?;
        module.instances.values().try_for_each(|instance| self.instance(instance, path))
    }

    fn instance(&mut self, instance: &Instance, path: &str) -> Option<()> {
        let (outer, inner) = (self.scope.module, self.design.module(instance.module.id()?));
        let ports = inner.ports.iter().map(|port| (port.name.as_str(), port));
        let ports: HashMap<_, _> = ports.collect();
        let (mut shared, mut assigned) = (HashMap::new(), Vec::new());
        for (name, connection) in &instance.connections {
            let port = *ports.get(name.as_str())?;
            let fits = |net: &NetId| outer.nets[*net].ty.width() == inner.nets[port.net].ty.width();
            match outer.expr(*connection).as_net().filter(fits) {
                Some(net) => drop(shared.insert(port.net, self.scope.nets[net.index()])),
                None => assigned.push((port, *connection)),
            }
        }
        let path = format!("{path}.{}", instance.name);
        let outside = self.declare(inner, &path, &shared)?;
        self.contents(&path)?;
        let inside = std::mem::replace(&mut self.scope, outside);
        assigned.into_iter().try_for_each(|(port, connection)| {
            let signal = inside.nets[port.net.index()];
            match port.dir {
                PortDir::In => {
                    self.drive(&[self.whole(signal)], |this| this.expression(connection))
                }
                PortDir::Out => {
                    let targets = self.targets(&as_target(outer, connection)?)?;
                    let is_signed = inner.nets[port.net].ty.is_signed();
                    self.drive(&targets, |this| Some(Vector { is_signed, ..this.signal(signal) }))
                }
                PortDir::InOut => None,
            }
        })
    }

    /// A continuous assignment.
    fn drive(
        &mut self,
        targets: &[Target],
        value: impl FnOnce(&mut Self) -> Option<Vector>,
    ) -> Option<()> {
        targets.iter().try_for_each(|target| self.claim(target))?;
        let start = self.out.program.code.len();
        let value = value(self)?;
        self.store(targets, &value, true)?;
        let code = start..self.out.program.code.len();
        let routine = self.add(Routine { code, runs_at_power_on: true, wakes_itself: true });
        self.wake_on_reads(routine);
        Some(())
    }

    /// A second driver of a bit would need resolving.
    fn claim(&mut self, target: &Target) -> Option<()> {
        let first = self.out.program.signals[target.signal as usize].first;
        fields(0, target.low, target.width).try_for_each(|(_, word, field)| {
            let driven = self.driven.entry(first + word as u32).or_default();
            let bits = ones(field.width.into()) << field.to;
            (std::mem::replace(driven, *driven | bits) & bits == 0).then_some(())
        })
    }

    fn process(&mut self, process: &Process) -> Option<()> {
        let start = self.out.program.code.len();
        self.block(&process.body)?;
        let code = start..self.out.program.code.len();
        let runs_at_power_on = !matches!(process.kind, ProcessKind::Sequential { .. });
        let routine = self.add(Routine { code, runs_at_power_on, wakes_itself: false });
        match &process.kind {
            ProcessKind::Comb => self.wake_on_reads(routine),
            ProcessKind::Sequential { clocks, resets } => {
                for edge in clocks.iter().chain(resets) {
                    let signal = self.scope.nets[edge.net.index()] as usize;
                    let signal = &mut self.out.program.signals[signal];
                    match edge.polarity {
                        Polarity::Pos => signal.on_rise.push(routine),
                        Polarity::Neg => signal.on_fall.push(routine),
                        Polarity::Any => signal.on_change.push(routine),
                    }
                }
            }
            ProcessKind::Initial => {}
            ProcessKind::Sensitive(_) | ProcessKind::Free => return None,
        }
        self.reads.clear();
        Some(())
    }

    fn add(&mut self, routine: Routine) -> RoutineId {
        self.out.program.routines.push(routine);
        self.out.program.routines.len() as RoutineId - 1
    }

    fn wake_on_reads(&mut self, routine: RoutineId) {
        for signal in std::mem::take(&mut self.reads) {
            self.out.program.signals[signal as usize].on_change.push(routine);
        }
    }
}

impl Builder {
    /// A net has no depth.
    fn declare(&mut self, ty: &Type, depth: u32, fill: fn(u64) -> Word) -> Option<SignalId> {
        let &Type::Bits { width: width @ 1..=MAX_WIDTH, .. } = ty else { return None };
        let first = self.program.slots;
        let slots = u64::from(width.div_ceil(64)) * (u64::from(depth) + 1);
        (u64::from(first) + slots <= MAX_SLOTS).then_some(())?;
        for mask in masks(width) {
            self.allocate(fill(mask), depth + 1);
        }
        self.program.signals.push(Signal { first, width, depth, ..Signal::default() });
        Some(self.program.signals.len() as SignalId - 1)
    }

    /// The words of a net, or the columns of a RAM.
    pub fn slots_of(&self, signal: SignalId) -> Vector {
        let Signal { first, width, depth, .. } = self.program.signals[signal as usize];
        let words = (0..width.div_ceil(64)).map(|word| first + word * (depth + 1));
        Vector { words: words.collect(), width, is_signed: false }
    }
}

/// What an output port is connected to.
fn as_target(module: &Module, connection: ExprId) -> Option<Lvalue> {
    let net = |base: &ExprId| module.expr(*base).as_net();
    Some(match &module.expr(connection).kind {
        ExprKind::Net(net) => Lvalue::Net(*net),
        ExprKind::Slice { base, hi, lo } => Lvalue::Slice { net: net(base)?, hi: *hi, lo: *lo },
        ExprKind::Index { base, index } => Lvalue::Index { net: net(base)?, index: *index },
        ExprKind::Concat(parts) => Lvalue::Concat(
            parts.iter().map(|part| as_target(module, *part)).collect::<Option<_>>()?,
        ),
        _ => return None,
    })
}
