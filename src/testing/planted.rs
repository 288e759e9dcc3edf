//! Plants a bug in a shell, to test that the self-test or a proof finds it.

use crate::Design;
use crate::emit::{self, RtlModule};

/// The shell without the parameter checks that end some modules. They would stop a wrong parameter
/// at elaboration, before the self-test or a proof had a chance to find it.
pub fn unchecked_shell(design: &Design) -> Vec<RtlModule> {
    let mut modules = emit::shell_modules(design);
    for RtlModule { body, .. } in &mut modules {
        body.truncate(body.find("  // Parameter checks.").unwrap_or(body.len()));
    }
    modules
}

/// The shell, with the first `right` in module `<name>_shell<suffix>` changed to `wrong`.
pub fn with_bug(design: &Design, [suffix, right, wrong]: [&str; 3]) -> Vec<RtlModule> {
    let (mut modules, name) = (unchecked_shell(design), design.shell_name() + suffix);
    let module = modules.iter_mut().find(|module| module.name == name).unwrap();
    assert!(module.body.contains(right), "{name} has no `{right}`");
    module.body = module.body.replacen(right, wrong, 1);
    modules
}
