//! Every single fault that can be planted in a shell's text.

use std::collections::HashMap;
use std::ops::Range;

use reticle::source::Span;
use reticle::verilog::ast::{self, BinaryOp, Expr, ExprKind, ItemKind, Stmt, StmtKind};

use crate::emit::File;
use crate::sim::Random;
use crate::verilog::{Parsed, Source};

#[derive(Clone, Debug)]
pub struct Edit {
    /// Its index among the shell's files.
    pub file: usize,
    pub range: Range<usize>,
    pub wrong: String,
}

impl Edit {
    pub fn applied_to(&self, files: &[File]) -> Vec<File> {
        let mut files = files.to_vec();
        files[self.file].text.replace_range(self.range.clone(), &self.wrong);
        files
    }
}

/// `random` chooses the bit that a fault hits.
pub fn all(files: &[File], top: &str, random: &mut Random) -> Vec<Edit> {
    let sources = Vec::from_iter(files.iter().map(|file| Source::new(&file.path, &file.text)));
    let parsed = Parsed::new(&sources);
    let elaborated = parsed.elaborate(top).expect("a true shell elaborates");
    let mut edits = Vec::new();
    for module in parsed.modules() {
        let file = files.iter().position(|file| file.holds(&module.name.name)).unwrap();
        let copies =
            elaborated.modules.values().filter(|copy| copy.span.file == module.name.span.file);
        let mut widths = HashMap::new();
        // Of several instances the widest counts, so that any bit can be hit.
        for net in copies.flat_map(|copy| copy.nets.values()) {
            let outside_its_block = net.name.as_str().rsplit('.').next().unwrap();
            let bits = widths.entry(outside_its_block.to_owned()).or_insert(1);
            *bits = net.ty.width().unwrap_or(1).max(*bits);
        }
        let text = &files[file].text;
        let mut walk = Walk { parsed: &parsed, file, text, widths, random, edits: &mut edits };
        module.items.iter().for_each(|item| walk.item(&item.kind));
    }
    edits
}

struct Walk<'a> {
    parsed: &'a Parsed,
    file: usize,
    text: &'a str,
    widths: HashMap<String, u32>,
    random: &'a mut Random,
    edits: &'a mut Vec<Edit>,
}

fn range(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

impl Walk<'_> {
    fn replace(&mut self, range: Range<usize>, wrong: impl Into<String>) {
        self.edits.push(Edit { file: self.file, range, wrong: wrong.into() });
    }

    fn item(&mut self, item: &ItemKind) {
        match item {
            ItemKind::Net(ast::NetDecl { decls, .. })
            | ItemKind::Param(ast::ParamDecl { decls, .. }) => {
                // A wire of this name only tells linters that nothing reads its inputs.
                let used =
                    decls.iter().filter(|declared| !declared.name.name.starts_with("unused"));
                used.filter_map(|declared| declared.init.as_ref())
                    .for_each(|value| self.expression(value));
            }
            ItemKind::ContAssign(assign) => {
                assign.assigns.iter().for_each(|pair| self.expression(&pair.rhs))
            }
            ItemKind::Always(_, body) => self.statement(body),
            ItemKind::Instance(instantiation) => self.instantiation(instantiation),
            ItemKind::Generate(items)
            | ItemKind::GenFor(ast::GenFor { body: ast::GenBlock { items, .. }, .. }) => {
                items.iter().for_each(|item| self.item(&item.kind))
            }
            ItemKind::Var(_) | ItemKind::Genvar(_) => {}
            other => panic!("no fault is planted in {other:?}"),
        }
    }

    fn instantiation(
        &mut self,
        ast::Instantiation { module, params, instances }: &ast::Instantiation,
    ) {
        params
            .iter()
            .filter_map(|given| given.value.as_ref())
            .for_each(|value| self.expression(value));
        let module = self.parsed.modules().find(|known| known.name.name == module.name).unwrap();
        let ast::Ports::Ansi(ports) = &module.ports else {
            panic!("ports are declared in the header")
        };
        for connection in instances.iter().flat_map(|instance| &instance.conns) {
            let ast::PortConnKind::Named { name, conn: ast::NamedConn::Expr(value) } =
                &connection.kind
            else {
                continue;
            };
            let port = ports.iter().find(|port| port.name.name == name.name).unwrap();
            // `prove` checks clocks by structure, so these would only pad the count.
            if port.direction == Some(ast::Direction::Input) && name.name != "clock" {
                self.expression(value);
            }
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Assign(assign) => {
                self.replace(range(statement.span), ";");
                if let ExprKind::Index { index, .. } = &assign.lhs.kind {
                    self.expression(index);
                }
                self.expression(&assign.rhs);
            }
            StmtKind::Block(block) => block.stmts.iter().for_each(|inner| self.statement(inner)),
            StmtKind::If(choice) => {
                self.expression(&choice.cond);
                self.statement(&choice.then_stmt);
                choice.else_stmt.iter().for_each(|other| self.statement(other));
            }
            StmtKind::Case(choice) => {
                self.expression(&choice.expr);
                for arm in &choice.items {
                    arm.patterns.iter().for_each(|pattern| self.expression(pattern));
                    self.statement(&arm.body);
                }
            }
            StmtKind::For(ast::For { body, .. }) | StmtKind::Timing(_, body) => {
                self.statement(body)
            }
            other => panic!("no fault is planted in {other:?}"),
        }
    }

    fn expression(&mut self, expression: &Expr) {
        let text = &self.text[range(expression.span)];
        match &expression.kind {
            ExprKind::Literal(_) => {
                let bits = text.split_once('\'').map_or(2, |(bits, _)| bits.parse().unwrap());
                self.hit_a_bit(expression, bits, &["^ "]);
            }
            ExprKind::Ident(name) => match self.widths.get(&name.name) {
                Some(&bits) => self.signal(expression, bits),
                // A parameter.
                None => self.hit_a_bit(expression, 1, &["^ "]),
            },
            ExprKind::Range { left, right, .. } => {
                let bound = |bound: &Expr| self.text[range(bound.span)].parse::<u32>().ok();
                let bits = bound(left).zip(bound(right)).map_or(1, |(high, low)| high - low + 1);
                self.signal(expression, bits);
            }
            ExprKind::Index { index, .. } => {
                self.signal(expression, 1);
                self.expression(index);
            }
            ExprKind::Unary { operand, .. } => self.expression(operand),
            ExprKind::Binary { op, lhs, rhs } => {
                self.swap(*op, lhs.span.end as usize..rhs.span.start as usize);
                if matches!(op, BinaryOp::Eq | BinaryOp::Ne | BinaryOp::Lt | BinaryOp::Ge) {
                    self.hit_a_bit(expression, 1, &["& ~", "| "]);
                }
                [lhs, rhs].into_iter().for_each(|operand| self.expression(operand));
            }
            ExprKind::Ternary { cond, then_expr, else_expr } => {
                [cond, then_expr, else_expr]
                    .into_iter()
                    .for_each(|operand| self.expression(operand));
            }
            ExprKind::Concat(elems) | ExprKind::Replicate { elems, .. } => {
                elems.iter().for_each(|element| self.expression(element));
            }
            other => panic!("no fault is planted in {other:?}"),
        }
    }

    /// One bit is inverted, stuck at 0, or stuck at 1.
    fn signal(&mut self, signal: &Expr, bits: u32) {
        self.hit_a_bit(signal, bits, &["^ ", "& ~", "| "]);
    }

    /// A shifted `1'b1` takes the operand's width, so the width of the whole stays as it was.
    fn hit_a_bit(&mut self, operand: &Expr, bits: u32, operators: &[&str]) {
        let text = &self.text[range(operand.span)];
        for operator in operators {
            let bit = self.random.word() % u64::from(bits);
            self.replace(range(operand.span), format!("(({text}) {operator}(1'b1 << {bit}))"));
        }
    }

    /// `between` is the text between the operands.
    fn swap(&mut self, operator: BinaryOp, between: Range<usize>) {
        let (right, wrong) = match operator {
            BinaryOp::LogicAnd => ("&&", "||"),
            BinaryOp::LogicOr => ("||", "&&"),
            BinaryOp::BitAnd => ("&", "|"),
            BinaryOp::BitOr => ("|", "&"),
            BinaryOp::Eq => ("==", "!="),
            BinaryOp::Ne => ("!=", "=="),
            BinaryOp::Lt => ("<", "<="),
            BinaryOp::Ge => (">=", ">"),
            BinaryOp::Add => ("+", "-"),
            BinaryOp::Sub => ("-", "+"),
            BinaryOp::Shl => ("<<", ">>"),
            BinaryOp::Shr => (">>", "<<"),
            other => panic!("no fault is planted in {other:?}"),
        };
        let start = between.start + self.text[between].find(right).unwrap();
        self.replace(start..start + right.len(), wrong);
    }
}
