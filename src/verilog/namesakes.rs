//! Lets a module declare something of its own name, as `module sum` may a `reg sum`.
//!
//! That is legal, but reticle puts a module's name in the module's own scope. So such a module is
//! elaborated under an alias, which neither the design nor a message shows.

use reticle::diag::{Diagnostic, Diagnostics};
use reticle::ir;
use reticle::verilog::ast::{Item, ItemKind, SourceFile};
use reticle::verilog::elab::codes::DUPLICATE;
use reticle::verilog::{self, Dialect, ElabOptions};

/// Ends an alias. No identifier has a space, not even an escaped one.
const MARK: &str = " (aliased)";

/// The error holds the reasons why not.
pub fn elaborate(trees: &[SourceFile], top: &str) -> Result<ir::Design, Diagnostics> {
    let mut faults = Diagnostics::new();
    let options = ElabOptions::new(Dialect::SystemVerilog).with_top(top);
    if let Some(mut design) = verilog::elaborate(&Vec::from_iter(trees), &options, &mut faults) {
        for (_, module) in design.modules.iter_mut() {
            module.name = ir::Name::new(module.name.as_str().replace(MARK, ""));
        }
        return Ok(design);
    }
    let namesakes = namesakes(trees, &faults);
    if namesakes.is_empty() {
        let unmarked =
            |fault: Diagnostic| Diagnostic { message: fault.message.replace(MARK, ""), ..fault };
        let mut shown = Diagnostics::new();
        shown.extend(faults.into_iter().map(unmarked));
        return Err(shown);
    }
    let alias = |name: &mut String| {
        if namesakes.contains(&name.as_str()) {
            name.push_str(MARK);
        }
    };
    let (mut trees, mut top) = (trees.to_vec(), top.to_owned());
    alias(&mut top);
    trees.iter_mut().for_each(|tree| rename_modules(&mut tree.items, &alias));
    elaborate(&trees, &top)
}

/// The modules whose own name was refused inside them.
fn namesakes<'a>(trees: &'a [SourceFile], faults: &Diagnostics) -> Vec<&'a str> {
    let twice = faults.iter().filter(|fault| fault.code == Some(DUPLICATE));
    let labels = twice.flat_map(|fault| &fault.labels);
    let firsts = Vec::from_iter(labels.filter(|label| !label.primary).map(|label| label.span));
    let names = trees.iter().flat_map(|tree| &tree.items).filter_map(|item| match &item.kind {
        ItemKind::Module(module) => Some(&module.name),
        _ => None,
    });
    // A module that is defined twice is refused under its alias too.
    let refused = names.filter(|name| firsts.contains(&name.span) && !name.name.ends_with(MARK));
    refused.map(|name| name.name.as_str()).collect()
}

/// Wherever one is defined or instantiated.
fn rename_modules(items: &mut [Item], rename: &impl Fn(&mut String)) {
    for item in items {
        match &mut item.kind {
            ItemKind::Module(module) => {
                rename(&mut module.name.name);
                rename_modules(&mut module.items, rename);
            }
            ItemKind::Instance(instance) => rename(&mut instance.module.name),
            ItemKind::Generate(items) => rename_modules(items, rename),
            ItemKind::GenIf(branch) => {
                for block in [&mut branch.then_block].into_iter().chain(&mut branch.else_block) {
                    rename_modules(&mut block.items, rename);
                }
            }
            ItemKind::GenCase(case) => {
                case.items.iter_mut().for_each(|arm| rename_modules(&mut arm.block.items, rename));
            }
            ItemKind::GenFor(each) => rename_modules(&mut each.body.items, rename),
            ItemKind::GenBlock(block) => rename_modules(&mut block.items, rename),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::sim::{Engine, Model, Source};

    const PARITY: &str = "module parity #(parameter N = 2) (input [N-1:0] a, output parity);
        assign parity = ^a; endmodule";

    fn compile(top: &str, text: &str) -> Result<Model, String> {
        Model::compile(top, &[Source::new("t.v", text)], Engine::Embedded)
            .map_err(|error| error.to_string())
    }

    #[test]
    fn a_module_at_any_depth_may_declare_its_own_name() {
        let instance = "parity #(3) u (.a(a), .parity(top));";
        for body in [
            instance.into(),
            format!("generate if (1) begin {instance} end endgenerate"),
            format!("if (0) begin end else begin {instance} end"),
            format!("case (1) 1: begin {instance} end endcase"),
            format!("for (genvar i = 0; i < 1; i++) begin : each {instance} end"),
        ] {
            let text = format!("{PARITY} module top(input [2:0] a, output top); {body} endmodule");
            let parsed = super::super::Parsed::new(&[Source::new("t.v", text.as_str())]);
            let design = parsed.elaborate("top").unwrap();
            // reticle would take an instance that kept the old name for a black box.
            let top = design.top_module().unwrap();
            let child = top.instances.values().find_map(|instance| instance.module.id()).unwrap();
            assert_eq!(design.module(child).name.as_str(), "parity$N_3", "{body}");
            compile("top", &text).unwrap().port("top").unwrap();
        }
    }

    #[test]
    fn a_real_repeat_is_still_refused_by_the_name_as_written() {
        let fault = compile("parity", &[PARITY, PARITY].join("\n")).unwrap_err();
        assert!(fault.contains("`parity` is declared more than once"), "{fault}");
    }
}
