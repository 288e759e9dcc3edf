//! Writes random `always` blocks that have no race and no combinational loop.
//!
//! A block reads only the inputs and its own variables. A combinational one first sets them all.

use std::fmt::Write;

use super::expressions::Scope;
use super::rng::Rng;
use super::variables::{Case, Memory, Variable};

struct Block {
    index: usize,
    scope: Scope,
    /// The variables that it writes, each with its assignment operator.
    targets: Vec<(Variable, &'static str)>,
    memory: (Memory, &'static str),
    /// The named blocks around the current statement.
    labels: Vec<String>,
    names: usize,
    loops: usize,
}

/// One block, whose result is all of its state.
pub fn case(rng: &mut Rng, scope: &Scope, index: usize) -> Case {
    let clocked = !rng.one_in(3);
    let target = |rng: &mut Rng, name: String, limit: usize| {
        let width = 1 + (rng.width() - 1) % limit;
        let operator = if clocked && !rng.one_in(3) { "<=" } else { "=" };
        (Variable::random(rng, name, width), operator)
    };
    let targets: Vec<_> = (0..3).map(|n| target(rng, format!("v{index}_{n}"), 100)).collect();
    let (word, operator) = target(rng, format!("m{index}"), 33);
    let first = if rng.one_in(4) { rng.below(7) as i64 - 3 } else { 0 };
    let memory = Memory { word, first, depth: 2 + rng.below(5) };

    let addresses = first..first + memory.depth as i64;
    let words = addresses.map(|n| (format!("m{index}[{n}]"), memory.word.width));
    let variables = targets.iter().map(|(variable, _)| (variable.name.clone(), variable.width));
    let (parts, widths): (Vec<_>, Vec<_>) = variables.chain(words).unzip();
    let result = Variable::plain(format!("y{index}"), widths.iter().sum());

    let mut text = format!("integer n{index}_0, n{index}_1; reg [32:0] t{index};");
    targets.iter().for_each(|(variable, _)| write!(text, " reg {variable};").unwrap());
    let last = first + memory.depth as i64 - 1;
    let (left, right) = if rng.one_in(4) { (last, first) } else { (first, last) };
    writeln!(text, " reg {} [{left}:{right}];", memory.word).unwrap();
    let mut start = String::new();
    for (part, &width) in parts.iter().zip(&widths) {
        let value = match clocked {
            true => format!("{width}'b{}", scope.bits(rng, width)),
            false => rng.pick(&scope.inputs).name.clone(),
        };
        write!(start, " {part} = {value};").unwrap();
    }
    match clocked {
        true => writeln!(text, "initial begin{start} end\nalways @(posedge clock) begin").unwrap(),
        false => writeln!(text, "always @* begin{start}").unwrap(),
    }

    // Few inputs, so that the block mostly reads what it wrote.
    let mut scope = scope.clone();
    scope.variables = (0..4).map(|_| rng.pick(&scope.inputs).clone()).collect();
    scope.variables.extend(targets.iter().map(|(variable, _)| variable.clone()));
    scope.memories.push(memory.clone());
    let memory = (memory, operator);
    let mut block = Block { index, scope, targets, memory, labels: Vec::new(), names: 0, loops: 0 };
    for _ in 0..1 + rng.below(4) {
        let depth = rng.below(4);
        writeln!(text, "  {}", block.statement(rng, depth)).unwrap();
    }
    write!(text, "end\nwire {result} = {{{}}};", parts.join(", ")).unwrap();
    Case { verilog: text, result }
}

impl Block {
    fn statement(&mut self, rng: &mut Rng, depth: usize) -> String {
        if depth == 0 {
            return self.assignment(rng);
        }
        match rng.below(10) {
            0 => format!("if ({}) {}", self.condition(rng), self.sequence(rng, depth)),
            1 | 2 => {
                let (yes, no) = (self.sequence(rng, depth), self.statement(rng, depth - 1));
                format!("if ({}) {yes} else {no}", self.condition(rng))
            }
            3..6 => self.case(rng, depth),
            6 | 7 if self.loops < 2 => self.repetition(rng, depth),
            8 if !self.labels.is_empty() => {
                format!("if ({}) disable {};", self.condition(rng), rng.pick(&self.labels))
            }
            _ => {
                self.names += 1;
                self.labels.push(format!("b{}_{}", self.index, self.names));
                let body = [(); 3].map(|()| self.statement(rng, depth - 1)).join(" ");
                format!("begin : {} {body} end", self.labels.pop().unwrap())
            }
        }
    }

    fn sequence(&mut self, rng: &mut Rng, depth: usize) -> String {
        let body: Vec<_> = (0..1 + rng.below(2)).map(|_| self.statement(rng, depth - 1)).collect();
        format!("begin {} end", body.join(" "))
    }

    fn assignment(&self, rng: &mut Rng) -> String {
        let (one, two) = (rng.pick(&self.targets), rng.pick(&self.targets));
        let depth = rng.below(3);
        let mut value = self.scope.expression(rng, depth);
        let mut before = String::new();
        let (target, operator) = match rng.below(8) {
            0 => (self.scope.word(rng, &self.memory.0), self.memory.1),
            1 | 3 => {
                // In a write to part of a word, Icarus does not cut a wider value, and aborts past
                // the word's end.
                let mut safe = self.scope.clone();
                safe.unknowns = false;
                let (select, width) = safe.select(rng, &self.memory.0.word);
                before = format!("t{} = {value}; ", self.index);
                value = format!("t{}[{}:0]", self.index, width - 1);
                (self.scope.word(rng, &self.memory.0) + &select, self.memory.1)
            }
            // No select here: the standard does not say whether its index sees the other write.
            2 if one.0.name != two.0.name && one.1 == two.1 => {
                (format!("{{{}, {}}}", one.0.name, two.0.name), one.1)
            }
            4 | 5 => (one.0.name.clone() + &self.scope.select(rng, &one.0).0, one.1),
            _ => (one.0.name.clone(), one.1),
        };
        let write = format!("{target} {operator} {value};");
        if before.is_empty() { write } else { format!("begin {before}{write} end") }
    }

    /// A few low bits of a variable, so that each branch is sometimes taken.
    fn selector(&self, rng: &mut Rng) -> (String, usize) {
        let variable = rng.pick(&self.scope.variables);
        let width = variable.width.min(1 + rng.below(3));
        (format!("{}[{} +: {width}]", variable.name, variable.low), width)
    }

    fn condition(&self, rng: &mut Rng) -> String {
        if rng.one_in(2) { self.selector(rng).0 } else { self.scope.expression(rng, 1) }
    }

    fn case(&mut self, rng: &mut Rng, depth: usize) -> String {
        let (keyword, digits) = *rng.pick(&[("case", "01"), ("casez", "01?"), ("casex", "01x?")]);
        let digits = format!("01{digits}{}", if self.scope.unknowns { "xz" } else { "" });
        let (selector, width) = self.selector(rng);
        let mut items = Vec::new();
        for _ in 0..1 + rng.below(4) {
            let label = |_| match rng.below(6) {
                0 => self.selector(rng).0,
                1 => rng.below(1 << width).to_string(),
                _ => {
                    let bits = (0..width).map(|_| char::from(*rng.pick(digits.as_bytes())));
                    format!("{width}'b{}", bits.collect::<String>())
                }
            };
            let labels: Vec<_> = (0..1 + items.len() % 2).map(label).collect();
            items.push(format!("{}: {}", labels.join(", "), self.sequence(rng, depth)));
        }
        if rng.one_in(2) {
            let default = format!("default: {}", self.sequence(rng, depth));
            items.insert(rng.below(items.len() + 1), default);
        }
        format!("{keyword} ({selector}) {} endcase", items.join(" "))
    }

    fn repetition(&mut self, rng: &mut Rng, depth: usize) -> String {
        let (n, count) = (format!("n{}_{}", self.index, self.loops), 1 + rng.below(5));
        let head = match rng.below(5) {
            0 => format!("for ({n} = {count}; {n} >= 0; {n} = {n} - 2)"),
            // The selector has at most three bits, which bounds the loop.
            1 => format!("for ({n} = 0; {n} < {}; {n} = {n} + 1)", self.selector(rng).0),
            _ => format!("for ({n} = 0; {n} < {count}; {n} = {n} + 1)"),
        };
        self.loops += 1;
        self.scope.variables.push(Variable { signed: true, ..Variable::plain(n, 32) });
        let body = self.sequence(rng, depth);
        self.scope.variables.pop();
        self.loops -= 1;
        format!("{head} {body}")
    }
}
