//! Writes random expressions. It tracks no width or sign, so it shares no rule with the engine.

use std::fmt::Write;

use super::dice::{Dice, Memory, Variable};
use super::random::Case;

/// What an expression may name and use.
#[derive(Clone, Default)]
pub struct Scope {
    pub system_verilog: bool,
    /// Whether X and Z are wanted. Without them, more of each result says something.
    pub unknowns: bool,
    pub inputs: Vec<Variable>,
    pub variables: Vec<Variable>,
    pub memories: Vec<Memory>,
    parameters: Vec<Variable>,
    functions: Vec<String>,
}

impl Scope {
    /// A scope, and a line for each of its parameters and functions that ends in the name.
    pub fn random(dice: &mut Dice, system_verilog: bool, unknowns: bool) -> (Self, String) {
        let mut scope = Self { system_verilog, unknowns, ..Self::default() };
        let mut text = String::new();
        let variable = |dice: &mut Dice, name: &str| {
            let width = dice.width();
            Variable::random(dice, name.into(), width)
        };
        for n in 0..8 {
            // Icarus counts a parameter's bits from 0, whatever its range says.
            let parameter =
                Variable { low: 0, ascending: false, ..variable(dice, &format!("P{n}")) };
            writeln!(text, "localparam {parameter} = {}; // P{n}", scope.literal(dice)).unwrap();
            scope.parameters.push(parameter);
        }
        for n in 0..4 {
            let (result, p, q) =
                (variable(dice, &format!("f{n}")), variable(dice, "p"), variable(dice, "q"));
            let operator = dice.pick(&["+", "-", "*", "^", "&", "|"]);
            let body = format!("f{n} = p {operator} q;");
            let head = format!("function automatic {result}(input {p}, input {q});");
            writeln!(text, "{head} {body} endfunction // f{n}").unwrap();
            scope.functions.push(result.name);
        }
        text += "reg signed zero = 0; // zero\n";
        for name in ["quotient", "remainder"] {
            text += &wide_division(dice, name);
            scope.functions.push(name.into());
        }
        scope.inputs = (0..16).map(|n| variable(dice, &format!("i{n}"))).collect();
        scope.variables = scope.inputs.clone();
        (scope, text)
    }

    /// One expression, assigned by a net, a block or a parameter.
    pub fn case(dice: &mut Dice, scope: &Self, index: usize) -> Case {
        let width = dice.width();
        let result = Variable::plain(format!("y{index}"), width);
        let (name, depth) = (&result.name, 1 + dice.below(4));
        let verilog = match dice.below(4) {
            0 => {
                let constants = Self { variables: Vec::new(), ..scope.clone() };
                let value = constants.expression(dice, depth);
                let range = if dice.one_in(3) { String::new() } else { result.range(0, width) };
                format!("localparam {range} K{index} = {value}; wire {result} = K{index};")
            }
            1 => {
                let value = scope.expression(dice, depth);
                format!("reg {result}; always @(posedge clock) {name} <= {value};")
            }
            2 if width <= 64 && dice.one_in(4) => {
                format!("wire {result} = {};", scope.division(dice))
            }
            _ => format!("wire {result} = {};", scope.expression(dice, depth)),
        };
        Case { verilog, result }
    }

    /// Binary digits, often of a value at which arithmetic turns over.
    pub fn bits(&self, dice: &mut Dice, width: usize) -> String {
        let (shape, spoiled) = (dice.below(12), self.unknowns && dice.one_in(5));
        let bit = |n: usize| match shape {
            _ if spoiled && dice.one_in(width.min(6)) => *dice.pick(&['x', 'z']),
            0 => '0',
            1 => '1',
            2 => ['0', '1'][usize::from(n == width - 1)],
            3 => ['1', '0'][usize::from(n == width - 1)],
            4 | 5 if n >= 3 => '0',
            6 if n >= 3 => '1',
            _ => *dice.pick(&['0', '1']),
        };
        (0..width).rev().map(bit).collect()
    }

    fn literal(&self, dice: &mut Dice) -> String {
        let (width, sign) = (dice.width(), dice.pick(&["", "s"]));
        let bits = self.bits(dice, width);
        match u128::from_str_radix(&bits, 2) {
            Ok(value) if dice.one_in(4) => format!("{width}'{sign}d{value}"),
            Ok(value) => format!("{width}'{sign}h{value:x}"),
            Err(_) => format!("{width}'{sign}b{bits}"),
        }
    }

    pub fn expression(&self, dice: &mut Dice, depth: usize) -> String {
        self.operand(dice, depth, false)
    }

    /// With `sized`, no unsized number gives the width, as a concatenation demands.
    fn operand(&self, dice: &mut Dice, depth: usize, sized: bool) -> String {
        if depth == 0 {
            return self.leaf(dice, sized);
        }
        let next = |dice: &mut Dice, sized| {
            let depth = if dice.one_in(3) { dice.below(depth) } else { depth - 1 };
            self.operand(dice, depth, sized)
        };
        let binary = |dice: &mut Dice, operators: &[&str]| {
            format!("({} {} {})", next(dice, sized), dice.pick(operators), next(dice, sized))
        };
        match dice.below(26) {
            0..4 if self.unknowns && dice.one_in(3) => {
                // Icarus folds X times a constant 0 to 0, so no operand is left constant.
                let mut factor = || format!("({} ^ {})", next(dice, sized), self.zero());
                format!("({} * {})", factor(), factor())
            }
            0..4 => binary(dice, &["+", "-", self.product_or("-")]),
            4..6 => binary(dice, &["&", "|", "^", "~^"]),
            6..9 => binary(dice, &["<", "<=", ">", ">=", "==", "!=", "===", "!==", "&&", "||"]),
            9..12 => {
                let operator = dice.pick(&["<<", ">>", "<<<", ">>>", ">>>"]);
                format!("({} {operator} {})", next(dice, sized), self.small(dice, depth - 1, 7))
            }
            12 => format!("{}({})", dice.pick(&["$signed", "$unsigned"]), self.division(dice)),
            13 => {
                // Braces stop a wide context, in which Icarus takes minutes over a power.
                format!("{{{} ** {}}}", self.leaf(dice, true), self.small(dice, 0, 3))
            }
            // Icarus passes Z through a unary plus.
            14 if !self.unknowns && dice.one_in(4) => format!("(+{})", next(dice, sized)),
            14..16 => format!("({}{})", dice.pick(&["-", "~"]), next(dice, sized)),
            16 => {
                let operator = dice.pick(&["!", "&", "|", "^", "~&", "~|", "~^"]);
                format!("({operator}{})", next(dice, sized))
            }
            17..19 => {
                let (condition, yes, no) =
                    (next(dice, sized), next(dice, sized), next(dice, sized));
                // Under an unknown condition, Icarus merges Z and Z into Z. `~` leaves no Z.
                let guard = if self.unknowns { "~" } else { "" };
                format!("({condition} ? {yes} : {guard}{no})")
            }
            19 => format!("{{{}, {}}}", next(dice, true), next(dice, true)),
            20 => format!("{{{}{{{}}}}}", 1 + dice.below(3), next(dice, true)),
            21..23 => format!("{}({})", dice.pick(&["$signed", "$unsigned"]), next(dice, sized)),
            23 => {
                let function = dice.pick(&self.functions);
                let odd = if self.unknowns || function.starts_with('f') { "" } else { " | 2'sd1" };
                format!("{function}({}, {}{odd})", next(dice, sized), next(dice, sized))
            }
            24 if self.system_verilog && dice.one_in(4) => binary(dice, &["==?", "!=?"]),
            24 if self.system_verilog => format!("{}'({})", dice.width(), next(dice, sized)),
            _ => {
                // No brackets, so that precedence decides.
                let product = self.product_or("+");
                let operators = ["+", "-", product, "&", "|", "^", "<", "==", "&&", "||"];
                let mut text = next(dice, sized);
                for _ in 0..2 {
                    write!(text, " {} {}", dice.pick(&operators), next(dice, sized)).unwrap();
                }
                format!("({text})")
            }
        }
    }

    fn product_or(&self, other: &'static str) -> &'static str {
        if self.unknowns { other } else { "*" }
    }

    /// A signed bit that is 0, and is no constant unless the expression must be one.
    fn zero(&self) -> &'static str {
        if self.variables.is_empty() { "1'sb0" } else { "zero" }
    }

    /// Icarus hangs or errs in a division of over 64 bits, so the context must be no wider.
    fn division(&self, dice: &mut Dice) -> String {
        let narrow: Vec<_> =
            self.variables.iter().chain(&self.parameters).filter(|v| v.width <= 64).collect();
        let mut operand = || match dice.below(5) {
            _ if narrow.is_empty() => "8'sd93".into(),
            0 => format!("(-{}'sd{})", 8 + dice.below(57), dice.below(128)),
            1 => format!("({} - {})", dice.pick(&narrow).name, dice.pick(&narrow).name),
            _ => dice.pick(&narrow).name.clone(),
        };
        let (left, right) = (operand(), operand());
        let odd = if self.unknowns { "" } else { " | 2'sd1" };
        format!("{left} {} ({right}{odd})", dice.pick(&["/", "%"]))
    }

    /// A count or index that is mostly below `2 ** bits`.
    fn small(&self, dice: &mut Dice, depth: usize, bits: usize) -> String {
        if dice.one_in(3) {
            return dice.below(1 << bits).to_string();
        }
        let mask = (2 << dice.below(bits)) - 1;
        format!("({} & {bits}'d{mask})", self.operand(dice, depth, true))
    }

    fn leaf(&self, dice: &mut Dice, sized: bool) -> String {
        match dice.below(12) {
            0 if !sized => match dice.below(4) {
                3 if self.system_verilog => dice.pick(&["'0", "'1"]).to_string(),
                0 => format!("'h{:x}", dice.below(1 << 31)),
                1 => format!("(-{})", dice.below(100)),
                _ => dice.below(20).to_string(),
            },
            0 | 1 => self.literal(dice),
            2..5 if !self.memories.is_empty() => {
                let memory = dice.pick(&self.memories);
                self.word(dice, memory) + &self.part(dice, &memory.word)
            }
            kind => {
                let constant = kind == 5 || self.variables.is_empty();
                let variable = dice.pick(if constant { &self.parameters } else { &self.variables });
                format!("{}{}", variable.name, self.part(dice, variable))
            }
        }
    }

    /// A whole word of a memory.
    pub fn word(&self, dice: &mut Dice, memory: &Memory) -> String {
        format!("{}[{}]", memory.word.name, self.index(dice, memory.first, memory.depth))
    }

    /// A bit-select or part-select in its brackets, and its width.
    pub fn select(&self, dice: &mut Dice, of: &Variable) -> (String, usize) {
        let width = 1 + dice.below(of.width);
        let (places, top) = (of.width - width + 1, of.low + width as i64 - 1);
        match dice.below(4) {
            0 => (of.range(of.low + dice.below(places) as i64, width), width),
            1 => (format!("[{}]", self.index(dice, of.low, of.width)), 1),
            2 => (format!("[{} +: {width}]", self.index(dice, of.low, places)), width),
            _ => (format!("[{} -: {width}]", self.index(dice, top, places)), width),
        }
    }

    /// A select at times, and mostly nothing.
    pub fn part(&self, dice: &mut Dice, of: &Variable) -> String {
        if dice.one_in(3) { self.select(dice, of).0 } else { String::new() }
    }

    /// One of `count` indices from `first`. Where unknowns are wanted, it may be past either end.
    fn index(&self, dice: &mut Dice, first: i64, count: usize) -> String {
        if self.variables.is_empty() || dice.one_in(4) {
            return (first + dice.below(count) as i64).to_string();
        }
        let stray = self.unknowns && dice.one_in(2);
        let bits = count.ilog2() as usize + usize::from(stray);
        let from = dice.pick(&self.variables);
        let width = bits.min(from.width);
        if width == 0 {
            return first.to_string();
        }
        let offset = format!("{}{}", from.name, from.range(from.low, width));
        match first - i64::from(stray) * dice.below(3) as i64 {
            // In a target, Icarus takes a select of a signed variable as signed. It also wraps a
            // narrow unsigned index that reaches past the end of an ascending vector.
            0 if !from.signed && !stray => offset,
            first => format!("$signed({{1'b0, {offset}}}) + {first}"),
        }
    }
}

/// A function of over 64 bits that is `/` or `%` to the engine, and long division to Icarus.
fn wide_division(dice: &mut Dice, name: &str) -> String {
    let (top, signed) = (64 + dice.below(136), dice.one_in(2));
    let kind = format!("{}[{top}:0]", if signed { "signed " } else { "" });
    let (operator, result) = match name {
        "quotient" => ('/', "(p < 0) != (q < 0) ? -n : n"),
        _ => ('%', "p < 0 ? -r : r"),
    };
    format!(
        "function automatic {kind} {name}(input {kind} p, input {kind} q); \
         `ifdef __ICARUS__ reg [{top}:0] n, d; reg [{top} + 1:0] r; integer k; \
         if (^{{p, q}} === 1'bx || q == 0) {name} = {{200{{1'bx}}}}; else begin \
         n = p < 0 ? -p : p; d = q < 0 ? -q : q; r = 0; \
         for (k = 0; k <= {top}; k = k + 1) begin \
         {{r, n}} = {{r, n}} << 1; if (r >= d) begin r = r - d; n = n + 1; end end \
         {name} = {result}; end \
         `else {name} = p {operator} q; `endif endfunction // {name}\n"
    )
}
