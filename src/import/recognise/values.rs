//! Makes arguments and results of ports, with names that clash in no output.

use crate::import::draft::{Draft, Join, Value};
use crate::import::names::{Names, legal};
use crate::import::port::Port;
use crate::value::MAX_BITS;

pub fn fits(port: &Port) -> bool {
    port.bits() <= MAX_BITS
}

/// A wide `a` takes the names `a_0`, `a_1` and so on in C, and a result `a` takes `a_valid`.
fn fresh(others: &[Value], wanted: &str, kind: &str) -> String {
    let is_derived = |long: &str, short: &str| {
        let (long, short) = (long.to_lowercase(), short.to_lowercase() + "_");
        long.strip_prefix(&short)
            .is_some_and(|rest| rest == "valid" || rest.bytes().all(|byte| byte.is_ascii_digit()))
    };
    let mut names = Names::default();
    others.iter().for_each(|other| names.reserve(&other.name));
    let mut name = legal(wanted.strip_prefix(&format!("{kind}_")).unwrap_or(wanted), kind);
    while others.iter().any(|it| is_derived(&name, &it.name) || is_derived(&it.name, &name)) {
        name += "_x";
    }
    names.fresh(&name, kind)
}

pub fn argument<'a>(draft: &mut Draft<'a>, port: &'a Port, wanted: &str) -> (&'a Port, Join) {
    let name = fresh(&draft.args, wanted, "arg");
    let (ty, join) = (draft.types.of(&port.ty, &name), Join::to(format!("arg_{name}")));
    draft.args.push(Value { name, ty });
    (port, join)
}

/// Returns the result's signal.
pub fn result(draft: &mut Draft<'_>, port: &Port, wanted: &str) -> String {
    let name = fresh(&draft.results, wanted, "result");
    let (ty, signal) = (draft.types.of(&port.ty, &name), format!("result_{name}"));
    draft.results.push(Value { name, ty });
    signal
}
