//! Names each register in the core. Its flip-flops, address constants and read selects share that name.

use super::builder::CoreBuilder;
use super::decoder::slices;
use crate::Design;
use crate::design::end::Side;
use crate::design::regmap::{Owner, PipeEnd, Register, Source};

/// `None` for a register that is not in the core.
fn stem(design: &Design, register: &Register) -> Option<String> {
    let name = &register.name;
    let of_kernel = |kernel: usize, part: &str| [&design.kernels[kernel].name, part].join("_");
    Some(match register.source {
        Source::Version(Owner::Kernel(kernel))
        | Source::Status { kernel }
        | Source::Start { kernel }
        | Source::FinishCounter { kernel }
        | Source::FinishCounterAlias { kernel }
        | Source::WorkSize { kernel, .. } => of_kernel(kernel, name),
        Source::Version(owner) => format!("{}_{name}", owner.word()),
        Source::LayoutId => name.clone(),
        Source::Argument { kernel, index } => {
            of_kernel(kernel, &design.kernels[kernel].args[index].port)
        }
        Source::Result { kernel, index } => {
            of_kernel(kernel, &design.kernels[kernel].results[index].port())
        }
        Source::Global(_) => format!("global_{name}"),
        Source::PipeData(PipeEnd { side: Side::Entering, .. }) => format!("pipe_{name}_in"),
        Source::PipeData(PipeEnd { side: Side::Leaving, .. }) => format!("pipe_{name}_out"),
        Source::PipeFlag(_) => format!("pipe_{name}_{}", register.fields[0].name),
        Source::Board(_) => return None,
    })
}

impl CoreBuilder<'_, '_> {
    /// What the names of a register's signals start with.
    pub(super) fn stem(&self, register: &Register) -> String {
        stem(self.design, register).expect("only the core's own registers have signals in it")
    }

    /// Names the address of each bus word of a register, and the select that a read of it sets.
    pub(super) fn name_words(&mut self, register: &Register) {
        let Some(stem) = stem(self.design, register) else { return };
        let words = slices(&self.space, register.address, register.bits());
        for (index, slice) in words.iter().enumerate() {
            let word = if words.len() == 1 { stem.clone() } else { format!("{stem}_word{index}") };
            if register.access.reads() {
                let select = || self.names.fresh_register(format!("at_{word}"), 1);
                self.reads.name_select(slice.address, select);
            }
            self.decoder.name_word(slice.address, word, &mut self.names);
        }
    }
}
