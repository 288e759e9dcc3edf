//! Plants a bug in a shell, to test that the self-test or a proof finds it.

use crate::Design;
use crate::emit::{self, RtlModule};

/// The shell, with the first `right` in module `<name>_shell<suffix>` changed to `wrong`.
pub fn with_bug(design: &Design, [suffix, right, wrong]: [&str; 3]) -> Vec<RtlModule> {
    let (mut modules, name) = (emit::shell_modules(design), design.shell_name() + suffix);
    let module = modules.iter_mut().find(|module| module.name == name).unwrap();
    assert!(module.body.contains(right), "{name} has no `{right}`");
    module.body = module.body.replacen(right, wrong, 1);
    modules
}
