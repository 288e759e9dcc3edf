//! Elaborates the ports of one module at a time.
//!
//! reticle indexes all that it is given, each time. So it is given one module, and only what that may need.

use std::collections::HashMap;

use reticle::verilog::ast::{Item, ItemKind, ModuleKind, SourceFile};
use reticle::{diag, ir};

use super::namesakes;

/// Modules without their bodies, so that a body beyond reticle does not hide the ports.
pub struct Heads {
    /// Packages, interfaces and the like. A module that is defined twice is here too, to be refused.
    shared: Vec<SourceFile>,
    modules: HashMap<String, SourceFile>,
}

impl Heads {
    pub fn new(trees: Vec<SourceFile>) -> Self {
        let mut definitions: HashMap<_, usize> = HashMap::new();
        for item in trees.iter().flat_map(|tree| &tree.items) {
            if let ItemKind::Module(module) = &item.kind {
                *definitions.entry(module.name.name.clone()).or_default() += 1;
            }
        }
        let mut heads = Self { shared: Vec::new(), modules: HashMap::new() };
        for SourceFile { items, span } in trees {
            let mut shared = Vec::new();
            for mut item in items {
                if let ItemKind::Module(module) = &mut item.kind {
                    module.items.retain(can_shape_a_port);
                    let name = module.name.name.clone();
                    if module.kind == ModuleKind::Module && definitions[&name] == 1 {
                        heads.modules.insert(name, SourceFile { items: vec![item], span });
                        continue;
                    }
                }
                shared.extend((!matches!(item.kind, ItemKind::Directive(_))).then_some(item));
            }
            heads.shared.extend((!shared.is_empty()).then_some(SourceFile { items: shared, span }));
        }
        heads
    }

    /// Once for each name. The error holds the reasons why not.
    pub fn elaborate(&mut self, name: &str) -> Result<ir::Design, diag::Diagnostics> {
        let shared = self.shared.len();
        self.shared.extend(self.modules.remove(name));
        let elaborated = namesakes::elaborate(&self.shared, name);
        self.shared.truncate(shared);
        elaborated
    }
}

fn can_shape_a_port(item: &Item) -> bool {
    use ItemKind::{Function, Import, Param, Port, Typedef};
    matches!(item.kind, Port(_) | Param(_) | Typedef(_) | Import(_) | Function(_))
}
