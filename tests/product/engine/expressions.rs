//! Writes random expressions. It tracks no width or sign, so it shares no rule with the engine.

use std::fmt::Write;

use super::rng::Rng;
use super::variables::{Case, Memory, Variable};

/// What an expression may name and use.
#[derive(Clone, Default)]
pub struct Scope {
    pub system_verilog: bool,
    /// Whether to use X and Z. Without them, more bits of each result are known and so are
    /// compared.
    pub unknowns: bool,
    pub inputs: Vec<Variable>,
    pub variables: Vec<Variable>,
    pub memories: Vec<Memory>,
    parameters: Vec<Variable>,
    functions: Vec<String>,
}

impl Scope {
    /// A scope, and a line for each of its parameters and functions that ends in the name.
    pub fn random(rng: &mut Rng, system_verilog: bool, unknowns: bool) -> (Self, String) {
        let mut scope = Self { system_verilog, unknowns, ..Self::default() };
        let mut text = String::new();
        let variable = |rng: &mut Rng, name: &str| {
            let width = rng.width();
            Variable::random(rng, name.into(), width)
        };
        for n in 0..8 {
            // Icarus counts a parameter's bits from 0, whatever its range says.
            let parameter =
                Variable { low: 0, ascending: false, ..variable(rng, &format!("P{n}")) };
            writeln!(text, "localparam {parameter} = {}; // P{n}", scope.literal(rng)).unwrap();
            scope.parameters.push(parameter);
        }
        for n in 0..4 {
            let (result, p, q) =
                (variable(rng, &format!("f{n}")), variable(rng, "p"), variable(rng, "q"));
            let operator = rng.pick(&["+", "-", "*", "^", "&", "|"]);
            let body = format!("f{n} = p {operator} q;");
            let head = format!("function automatic {result}(input {p}, input {q});");
            writeln!(text, "{head} {body} endfunction // f{n}").unwrap();
            scope.functions.push(result.name);
        }
        text += "reg signed zero = 0; // zero\n";
        for name in ["quotient", "remainder"] {
            text += &wide_division(rng, name);
            scope.functions.push(name.into());
        }
        scope.inputs = (0..16).map(|n| variable(rng, &format!("i{n}"))).collect();
        scope.variables = scope.inputs.clone();
        (scope, text)
    }

    /// One expression, assigned by a net, a block or a parameter.
    pub fn case(rng: &mut Rng, scope: &Self, index: usize) -> Case {
        let width = rng.width();
        let result = Variable::plain(format!("y{index}"), width);
        let (name, depth) = (&result.name, 1 + rng.below(4));
        let verilog = match rng.below(4) {
            0 => {
                let constants = Self { variables: Vec::new(), ..scope.clone() };
                let value = constants.expression(rng, depth);
                let range = if rng.one_in(3) { String::new() } else { result.range(0, width) };
                format!("localparam {range} K{index} = {value}; wire {result} = K{index};")
            }
            1 => {
                let value = scope.expression(rng, depth);
                format!("reg {result}; always @(posedge clock) {name} <= {value};")
            }
            2 if width <= 64 && rng.one_in(4) => {
                format!("wire {result} = {};", scope.division(rng))
            }
            _ => format!("wire {result} = {};", scope.expression(rng, depth)),
        };
        Case { verilog, result }
    }

    /// Random binary digits, often of a corner case such as all ones or the most negative number.
    pub fn bits(&self, rng: &mut Rng, width: usize) -> String {
        let (shape, has_unknowns) = (rng.below(12), self.unknowns && rng.one_in(5));
        let bit = |n: usize| match shape {
            _ if has_unknowns && rng.one_in(width.min(6)) => *rng.pick(&['x', 'z']),
            0 => '0',
            1 => '1',
            2 => ['0', '1'][usize::from(n == width - 1)],
            3 => ['1', '0'][usize::from(n == width - 1)],
            4 | 5 if n >= 3 => '0',
            6 if n >= 3 => '1',
            _ => *rng.pick(&['0', '1']),
        };
        (0..width).rev().map(bit).collect()
    }

    fn literal(&self, rng: &mut Rng) -> String {
        let (width, sign) = (rng.width(), rng.pick(&["", "s"]));
        let bits = self.bits(rng, width);
        match u128::from_str_radix(&bits, 2) {
            Ok(value) if rng.one_in(4) => format!("{width}'{sign}d{value}"),
            Ok(value) => format!("{width}'{sign}h{value:x}"),
            Err(_) => format!("{width}'{sign}b{bits}"),
        }
    }

    pub fn expression(&self, rng: &mut Rng, depth: usize) -> String {
        self.operand(rng, depth, false)
    }

    /// With `sized`, the width does not depend on an unsized number, as a concatenation requires.
    fn operand(&self, rng: &mut Rng, depth: usize, sized: bool) -> String {
        if depth == 0 {
            return self.leaf(rng, sized);
        }
        let next = |rng: &mut Rng, sized| {
            let depth = if rng.one_in(3) { rng.below(depth) } else { depth - 1 };
            self.operand(rng, depth, sized)
        };
        let binary = |rng: &mut Rng, operators: &[&str]| {
            format!("({} {} {})", next(rng, sized), rng.pick(operators), next(rng, sized))
        };
        match rng.below(26) {
            0..4 if self.unknowns && rng.one_in(3) => {
                // Icarus folds X times a constant 0 to 0, so no operand is left constant.
                let mut factor = || format!("({} ^ {})", next(rng, sized), self.zero());
                format!("({} * {})", factor(), factor())
            }
            0..4 => binary(rng, &["+", "-", self.product_or("-")]),
            4..6 => binary(rng, &["&", "|", "^", "~^"]),
            6..9 => binary(rng, &["<", "<=", ">", ">=", "==", "!=", "===", "!==", "&&", "||"]),
            9..12 => {
                let operator = rng.pick(&["<<", ">>", "<<<", ">>>", ">>>"]);
                format!("({} {operator} {})", next(rng, sized), self.small(rng, depth - 1, 7))
            }
            12 => format!("{}({})", rng.pick(&["$signed", "$unsigned"]), self.division(rng)),
            13 => {
                // Braces stop a wide context, in which Icarus takes minutes over a power.
                format!("{{{} ** {}}}", self.leaf(rng, true), self.small(rng, 0, 3))
            }
            // Icarus passes Z through a unary plus.
            14 if !self.unknowns && rng.one_in(4) => format!("(+{})", next(rng, sized)),
            14..16 => format!("({}{})", rng.pick(&["-", "~"]), next(rng, sized)),
            16 => {
                let operator = rng.pick(&["!", "&", "|", "^", "~&", "~|", "~^"]);
                format!("({operator}{})", next(rng, sized))
            }
            17..19 => {
                let (condition, yes, no) = (next(rng, sized), next(rng, sized), next(rng, sized));
                // Under an unknown condition, Icarus merges Z and Z into Z. `~` leaves no Z.
                let guard = if self.unknowns { "~" } else { "" };
                format!("({condition} ? {yes} : {guard}{no})")
            }
            19 => format!("{{{}, {}}}", next(rng, true), next(rng, true)),
            20 => format!("{{{}{{{}}}}}", 1 + rng.below(3), next(rng, true)),
            21..23 => format!("{}({})", rng.pick(&["$signed", "$unsigned"]), next(rng, sized)),
            23 => {
                let function = rng.pick(&self.functions);
                let odd = if self.unknowns || function.starts_with('f') { "" } else { " | 2'sd1" };
                format!("{function}({}, {}{odd})", next(rng, sized), next(rng, sized))
            }
            24 if self.system_verilog && rng.one_in(4) => binary(rng, &["==?", "!=?"]),
            24 if self.system_verilog => format!("{}'({})", rng.width(), next(rng, sized)),
            _ => {
                // No brackets, so that precedence decides.
                let product = self.product_or("+");
                let operators = ["+", "-", product, "&", "|", "^", "<", "==", "&&", "||"];
                let mut text = next(rng, sized);
                for _ in 0..2 {
                    write!(text, " {} {}", rng.pick(&operators), next(rng, sized)).unwrap();
                }
                format!("({text})")
            }
        }
    }

    fn product_or(&self, other: &'static str) -> &'static str {
        if self.unknowns { other } else { "*" }
    }

    /// A signed zero bit. It is a variable, unless the expression must be constant.
    fn zero(&self) -> &'static str {
        if self.variables.is_empty() { "1'sb0" } else { "zero" }
    }

    /// Icarus hangs or errs in a division of over 64 bits, so the context must be no wider.
    fn division(&self, rng: &mut Rng) -> String {
        let narrow: Vec<_> =
            self.variables.iter().chain(&self.parameters).filter(|v| v.width <= 64).collect();
        let mut operand = || match rng.below(5) {
            _ if narrow.is_empty() => "8'sd93".into(),
            0 => format!("(-{}'sd{})", 8 + rng.below(57), rng.below(128)),
            1 => format!("({} - {})", rng.pick(&narrow).name, rng.pick(&narrow).name),
            _ => rng.pick(&narrow).name.clone(),
        };
        let (left, right) = (operand(), operand());
        let odd = if self.unknowns { "" } else { " | 2'sd1" };
        format!("{left} {} ({right}{odd})", rng.pick(&["/", "%"]))
    }

    /// A count or index that is mostly below `2 ** bits`.
    fn small(&self, rng: &mut Rng, depth: usize, bits: usize) -> String {
        if rng.one_in(3) {
            return rng.below(1 << bits).to_string();
        }
        let mask = (2 << rng.below(bits)) - 1;
        format!("({} & {bits}'d{mask})", self.operand(rng, depth, true))
    }

    fn leaf(&self, rng: &mut Rng, sized: bool) -> String {
        match rng.below(12) {
            0 if !sized => match rng.below(4) {
                3 if self.system_verilog => rng.pick(&["'0", "'1"]).to_string(),
                0 => format!("'h{:x}", rng.below(1 << 31)),
                1 => format!("(-{})", rng.below(100)),
                _ => rng.below(20).to_string(),
            },
            0 | 1 => self.literal(rng),
            2..5 if !self.memories.is_empty() => {
                let memory = rng.pick(&self.memories);
                self.word(rng, memory) + &self.part(rng, &memory.word)
            }
            kind => {
                let constant = kind == 5 || self.variables.is_empty();
                let variable = rng.pick(if constant { &self.parameters } else { &self.variables });
                format!("{}{}", variable.name, self.part(rng, variable))
            }
        }
    }

    /// A whole word of a memory.
    pub fn word(&self, rng: &mut Rng, memory: &Memory) -> String {
        format!("{}[{}]", memory.word.name, self.index(rng, memory.first, memory.depth))
    }

    /// A bit-select or part-select in its brackets, and its width.
    pub fn select(&self, rng: &mut Rng, of: &Variable) -> (String, usize) {
        let width = 1 + rng.below(of.width);
        let (places, top) = (of.width - width + 1, of.low + width as i64 - 1);
        match rng.below(4) {
            0 => (of.range(of.low + rng.below(places) as i64, width), width),
            1 => (format!("[{}]", self.index(rng, of.low, of.width)), 1),
            2 => (format!("[{} +: {width}]", self.index(rng, of.low, places)), width),
            _ => (format!("[{} -: {width}]", self.index(rng, top, places)), width),
        }
    }

    /// Sometimes a select, but usually nothing.
    pub fn part(&self, rng: &mut Rng, of: &Variable) -> String {
        if rng.one_in(3) { self.select(rng, of).0 } else { String::new() }
    }

    /// One of `count` indices from `first`. Where unknowns are wanted, it may be past either end.
    fn index(&self, rng: &mut Rng, first: i64, count: usize) -> String {
        if self.variables.is_empty() || rng.one_in(4) {
            return (first + rng.below(count) as i64).to_string();
        }
        let may_be_out_of_range = self.unknowns && rng.one_in(2);
        let bits = count.ilog2() as usize + usize::from(may_be_out_of_range);
        let from = rng.pick(&self.variables);
        let width = bits.min(from.width);
        if width == 0 {
            return first.to_string();
        }
        let offset = format!("{}{}", from.name, from.range(from.low, width));
        match first - i64::from(may_be_out_of_range) * rng.below(3) as i64 {
            // In a target, Icarus takes a select of a signed variable as signed. It also wraps a
            // narrow unsigned index that reaches past the end of an ascending vector.
            0 if !from.signed && !may_be_out_of_range => offset,
            first => format!("$signed({{1'b0, {offset}}}) + {first}"),
        }
    }
}

/// A function of over 64 bits that is `/` or `%` to the engine, and long division to Icarus.
fn wide_division(rng: &mut Rng, name: &str) -> String {
    let (top, signed) = (64 + rng.below(136), rng.one_in(2));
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
