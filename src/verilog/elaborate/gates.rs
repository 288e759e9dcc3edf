//! Gate primitives.

use super::calls::arguments;
use super::instances::InstanceIndex;
use super::types::Type;
use super::{Elaborator, Node, Result, SyntaxKind};
use crate::verilog::ir::{Expr, VariableKind};
use crate::verilog::logic::{Binary, Bits, Word};

/// A gate turns Z on an input into X.
fn buffered(value: Expr) -> Expr {
    value.inverted().inverted()
}

impl<'a> Elaborator<'a> {
    pub(super) fn gates(&mut self, item: Node<'a>) -> Result<()> {
        self.drive_options(item)?;
        for instance in item.all(SyntaxKind::Instance) {
            let terminals = arguments(instance).into_iter().map(|terminal| {
                terminal
                    .ok_or_else(|| instance.at().error("a gate's terminal cannot be left open"))?
                    .child(0)
            });
            let (terminals, count) = (
                terminals.collect::<Result<Vec<_>>>()?,
                self.instance_range(instance)?.map_or(1, |range| range.count()),
            );
            for position in 0..count as u32 {
                self.gate(item, &terminals, InstanceIndex { position, count: count as u32 })?;
            }
        }
        Ok(())
    }

    fn gate(
        &mut self,
        item: Node<'a>,
        terminals: &[Node<'a>],
        instance_index: InstanceIndex,
    ) -> Result<()> {
        let (kind, at) = (item.word(), item.at());
        if let ("pullup" | "pulldown", [net]) = (kind, terminals) {
            return self.pull(*net, if kind == "pullup" { Word::ONES } else { Word::ZERO });
        }
        if terminals.len() < 2 {
            return Err(at.error("a gate needs an output and an input"));
        }
        let (outputs, inputs) =
            terminals.split_at(if matches!(kind, "buf" | "not") { terminals.len() - 1 } else { 1 });
        let inputs = inputs.iter().map(|&input| {
            let typed = self.typed(input)?;
            instance_index.of_value(typed, &Type::LOGIC, input.at())
        });
        let inputs = inputs.collect::<Result<Vec<_>>>()?;
        let reduced = |operator| buffered(Expr::reduced(inputs.clone(), operator, 0));
        let value = match (kind, &inputs[..]) {
            ("and" | "buf", _) => reduced(Binary::And),
            ("nand" | "not", _) => reduced(Binary::And).inverted(),
            ("or", _) => reduced(Binary::Or),
            ("nor", _) => reduced(Binary::Or).inverted(),
            ("xor", _) => reduced(Binary::Xor),
            ("xnor", _) => reduced(Binary::Xor).inverted(),
            ("bufif0" | "bufif1" | "notif0" | "notif1", [data, enable]) => {
                let data = if kind.starts_with("not") {
                    data.clone().inverted()
                } else {
                    buffered(data.clone())
                };
                let enable =
                    if kind.ends_with('0') { enable.clone().inverted() } else { enable.clone() };
                enable.choose(data, Expr::filled(1, Word::Z))
            }
            _ => return Err(at.unsupported(format!("`{kind}`"))),
        };
        outputs.iter().try_for_each(|&output| {
            let target = self.target(output)?;
            self.drive_from_instance(
                target,
                super::typed::Typed::unsigned(value.clone()),
                instance_index,
                at,
            )
        })
    }

    fn pull(&mut self, net: Node<'a>, level: Word) -> Result<()> {
        let target = self.target(net)?;
        let whole = target.signals().find(|signal| signal.ty.bits == target.ty.bits);
        let variable = whole.map(|signal| &mut self.design.variables[signal.variable as usize]);
        match variable {
            Some(variable) if variable.kind == VariableKind::WIRE => {
                variable.kind = VariableKind::Net {
                    resolution: crate::verilog::logic::Resolution::Wire,
                    pull: level,
                };
                variable.initial = Bits::filled(variable.initial.width, level);
                Ok(())
            }
            _ => Err(net.at().unsupported("a `pullup` or `pulldown` on anything but a whole wire")),
        }
    }
}
