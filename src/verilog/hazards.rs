//! Finds the two constructs that the embedded engine gets wrong without saying so.

use std::collections::BTreeMap;

use reticle::ir::{self, ExprId, ExprKind};
use reticle::logic::{Bit, Logic};
use reticle::source::Span;
use reticle::verilog::ast::{self, ItemKind, StmtKind};

use super::{Files, Parsed};
use crate::diagnostic::{Code, Diagnostics};

const MIXED_SIGNS: (Code, &str, &str) = (
    Code::MixedSigns,
    "the embedded engine extends this signed operand by its sign, though its expression is unsigned",
    "give all operands one signedness with `$signed` or `$unsigned`, or install Verilator",
);
const PARTIAL_WRITE: (Code, &str, &str) = (
    Code::PartialWrite,
    "the embedded engine drops this write to part of a memory word",
    "write whole words, with one array for each part, or install Verilator",
);

pub fn find(parsed: &Parsed, design: &ir::Design) -> Diagnostics {
    let mut mixed = Vec::new();
    for module in design.modules.values() {
        MixedSigns { module, files: &parsed.files, found: &mut mixed }.search();
    }
    let mut partial = Vec::new();
    for module in parsed.modules() {
        partial_writes_in_items(&module.items, &mut partial);
    }
    // A module is elaborated once for each set of parameters, so a place can come up twice.
    let kinds = mixed
        .iter()
        .map(|span| (span, MIXED_SIGNS))
        .chain(partial.iter().map(|span| (span, PARTIAL_WRITE)));
    let places: BTreeMap<_, _> =
        kinds.map(|(span, kind)| ((span.file.index(), span.start), (span, kind))).collect();
    places
        .into_values()
        .map(|(span, (code, message, help))| parsed.files.diagnostic(code, *span, message, help))
        .collect()
}

/// Verilog makes every operand of an unsigned expression unsigned before it widens any. reticle
/// widens first.
struct MixedSigns<'a> {
    module: &'a ir::Module,
    files: &'a Files,
    found: &'a mut Vec<Span>,
}

impl MixedSigns<'_> {
    fn search(&mut self) {
        let module = self.module;
        let mut operands = Vec::new();
        module.for_each_expr(|_, expr| operands.extend(context_operands(&expr.kind)));
        module.for_each_stmt(|statement| {
            if let ir::StmtKind::Case { subject, arms, .. } = &statement.kind {
                operands.extend(arms.iter().flat_map(|arm| &arm.values).chain([subject]));
            }
        });
        for expr in
            operands.into_iter().map(|id| module.expr(id)).filter(|expr| !expr.ty.is_signed())
        {
            let is_wrong = match &expr.kind {
                ExprKind::Resize { expr: inner, width, .. } => {
                    // `$unsigned(x)` is a resize too, and only the text tells the two apart.
                    let before = self.files.text_before(expr.span).trim_end_matches(['(', ' ']);
                    let is_cast = before.ends_with("$unsigned") && self.width(*inner) == *width;
                    !is_cast
                        && module.expr(*inner).ty.is_signed()
                        && self.uses_its_sign(*inner, *width)
                }
                ExprKind::Const(constant) => self.is_widened_negative(constant, expr.span),
                _ => false,
            };
            self.found.extend(is_wrong.then_some(expr.span));
        }
    }

    /// Whether a signed operand, at the `width` of its context, would differ if it were unsigned.
    fn uses_its_sign(&self, id: ExprId, width: u32) -> bool {
        use ir::BinaryOp::{Div, Mod, Sshr};
        let expr = self.module.expr(id);
        match &expr.kind {
            _ if self.width(id) < width => true,
            ExprKind::Binary { op: Div | Mod | Sshr, .. } => true,
            ExprKind::Resize { expr: inner, .. } => {
                self.module.expr(*inner).ty.is_signed() && self.uses_its_sign(*inner, width)
            }
            ExprKind::Const(constant) => self.is_widened_negative(constant, expr.span),
            kind => {
                context_operands(kind).into_iter().any(|operand| self.uses_its_sign(operand, width))
            }
        }
    }

    /// Constants are widened while they are folded, so the text has to tell what this one was.
    fn is_widened_negative(&self, constant: &Logic, span: Span) -> bool {
        let text = self.files.text(span);
        let written = match self.module.param(text).map(|parameter| &parameter.value) {
            Some(ir::AttrValue::Const(value)) => Some(value.clone()),
            _ => Logic::parse_verilog(text).ok(),
        };
        constant.msb() == Bit::One
            && written
                .is_some_and(|written| written.is_negative() && written.width() < constant.width())
    }

    fn width(&self, id: ExprId) -> u32 {
        self.module.expr(id).ty.width().unwrap_or(0)
    }
}

/// The operands that take their width and signedness from the expression around them.
fn context_operands(kind: &ExprKind) -> Vec<ExprId> {
    match *kind {
        ExprKind::Binary { op, lhs, .. } if op.is_shift() || op == ir::BinaryOp::Pow => vec![lhs],
        ExprKind::Binary { op, lhs, rhs } if !op.is_logical() => vec![lhs, rhs],
        ExprKind::Ternary { then_, else_, .. } => vec![then_, else_],
        ExprKind::Unary { op: ir::UnaryOp::Not | ir::UnaryOp::Neg, expr } => vec![expr],
        _ => Vec::new(),
    }
}

/// reticle drops these while it elaborates, so only the syntax tree still has them.
fn partial_writes_in_items(items: &[ast::Item], found: &mut Vec<Span>) {
    for item in items {
        let mut blocks: Vec<&ast::GenBlock> = Vec::new();
        match &item.kind {
            ItemKind::Always(_, body) | ItemKind::Initial(body) => partial_writes_in(body, found),
            ItemKind::Function(routine) | ItemKind::Task(routine) => {
                routine.body.iter().for_each(|body| partial_writes_in(body, found))
            }
            ItemKind::ContAssign(assign) => {
                assign.assigns.iter().for_each(|pair| partial_target(&pair.lhs, found))
            }
            ItemKind::Generate(items) => partial_writes_in_items(items, found),
            ItemKind::GenIf(choice) => {
                blocks.extend([&choice.then_block].into_iter().chain(&choice.else_block))
            }
            ItemKind::GenCase(choice) => blocks.extend(choice.items.iter().map(|arm| &arm.block)),
            ItemKind::GenFor(repeat) => blocks.push(&repeat.body),
            ItemKind::GenBlock(block) => blocks.push(block),
            _ => {}
        }
        blocks.into_iter().for_each(|block| partial_writes_in_items(&block.items, found));
    }
}

fn partial_writes_in(statement: &ast::Stmt, found: &mut Vec<Span>) {
    let inner: Vec<&ast::Stmt> = match &statement.kind {
        StmtKind::Assign(assign) => return partial_target(&assign.lhs, found),
        StmtKind::Block(block) | StmtKind::Fork(block, _) => block.stmts.iter().collect(),
        StmtKind::If(choice) => {
            [&*choice.then_stmt].into_iter().chain(choice.else_stmt.as_deref()).collect()
        }
        StmtKind::Case(choice) => choice.items.iter().map(|arm| &arm.body).collect(),
        StmtKind::For(ast::For { body, .. })
        | StmtKind::Foreach(ast::Foreach { body, .. })
        | StmtKind::While(_, body)
        | StmtKind::DoWhile(body, _)
        | StmtKind::Repeat(_, body)
        | StmtKind::Forever(body)
        | StmtKind::Timing(_, body)
        | StmtKind::Wait(_, body) => vec![body],
        _ => Vec::new(),
    };
    inner.into_iter().for_each(|statement| partial_writes_in(statement, found));
}

fn partial_target(target: &ast::Expr, found: &mut Vec<Span>) {
    use ast::ExprKind::{Concat, Index, Range};
    match &target.kind {
        Index { base, .. } | Range { base, .. } if matches!(base.kind, Index { .. }) => {
            found.push(target.span)
        }
        Concat(parts) => parts.iter().for_each(|part| partial_target(part, found)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verilog::Source;

    fn warnings(line: &str) -> String {
        let text = format!(
            "module t(input clock, input [15:0] u, input signed [7:0] s, input signed [15:0] w, output reg [15:0] y);\n\
             localparam signed [7:0] K = -3; reg [15:0] m [0:3]; integer i;\n\
             always @(posedge clock) begin {line} end\nendmodule\n"
        );
        let parsed = Parsed::new(&[Source::new("t.v", text)]);
        find(&parsed, &parsed.elaborate("t").unwrap()).to_string()
    }

    #[test]
    fn each_hazard_is_named_with_its_line() {
        let mixed = [
            "y <= u + s;",
            "y <= s * u;",
            "if (u < s) y <= 1;",
            "y <= u[0] ? u : s;",
            "y <= u + (s + w);",
            "y <= u + (w >>> 1);",
            "y <= u + -s;",
            "y <= u + K;",
            "y <= u + 4'sb1111;",
            "case (s) 16'h00ff: y <= 1; endcase",
        ];
        let partial = [
            "m[u[1:0]][7:0] <= s;",
            "if (u[0]) y <= 0; else m[0][3] <= 1'b1;",
            "for (i = 0; i < 2; i = i + 1) m[1][i*8 +: 8] <= s;",
            "{y[0], m[2][1:0]} <= 3'd0;",
        ];
        for (lines, (_, message, _)) in [(&mixed[..], MIXED_SIGNS), (&partial[..], PARTIAL_WRITE)] {
            for line in lines {
                let found = warnings(line);
                assert!(found.contains(message) && found.contains("t.v:3:"), "{line}\n{found}");
            }
        }
    }

    #[test]
    fn what_the_engine_gets_right_draws_no_warning() {
        let lines = [
            "y <= s;",
            "y <= w + s;",
            "y <= u + w;",
            "y <= u + 1;",
            "y <= u - 1;",
            "y <= u + -1;",
            "y <= w + K;",
            "y <= u + $unsigned(s);",
            "y <= u + $unsigned(w >>> 1);",
            "y <= $signed(u) + s;",
            "y <= w >>> 1;",
            "y <= u << s;",
            "y <= {s, s} + u;",
            "for (i = 0; i < 4; i = i + 1) m[i] <= u + i;",
            "y[7:0] <= m[0];",
        ];
        for line in lines {
            assert_eq!(warnings(line), "", "{line}");
        }
    }
}
