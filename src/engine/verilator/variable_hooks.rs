//! Makes a Verilated model tell the shim where each of its variables is stored.
//!
//! The search for a missing reset sets registers one by one, and Verilator's own option can only
//! randomise them all. Its XML and JSON outputs describe the design before it is optimised, and give
//! no addresses. So a call of `cragen_add_variable` is added after each line of the constructor that
//! gives a variable its first value.

use std::collections::HashMap;

/// The class of the top module and of all that is inlined into it.
const ROOT: &str = "__024root";

/// The class whose constructor is in this file, if there is one.
pub fn initialized_class(code: &str) -> Option<&str> {
    let start = code.lines().find(|line| starts_constructor(line))?;
    Some(start.split_once(" Vmodel_")?.1.split_once("___ctor_var_reset")?.0)
}

fn starts_constructor(line: &str) -> bool {
    line.ends_with('{') && line.contains("_ctor_var_reset")
}

/// Returns `code` with the calls added. `header` declares the class.
pub fn insert(class: &str, header: &str, code: &str) -> String {
    let widths = HashMap::from_iter(header.lines().filter_map(member_width));
    let (mut patched, mut is_inside) = (String::new(), false);
    for line in code.lines() {
        if !line.starts_with(' ') {
            is_inside = starts_constructor(line);
        }
        patched.extend([line, "\n"]);
        patched.extend(is_inside.then(|| hook(class, line, &widths)).flatten());
    }
    patched
}

/// Reads a declaration like `CData/*4:0*/ count;`.
fn member_width(line: &str) -> Option<(&str, u32)> {
    let (high, rest) = line.split_once("Data/*")?.1.split_once(':')?;
    let low: i32 = rest.split_once("*/")?.0.parse().ok()?;
    let name = line.rsplit(' ').next()?.strip_suffix(';')?;
    Some((name, high.parse::<i32>().ok()?.abs_diff(low) + 1))
}

/// The call for a line like `vlSelf->m[i] = VL_RAND_RESET_I(8);`, `VL_ZERO_RESET_W(99, vlSelf->w);` or
/// `vlSelf->b = 0;`.
fn hook(class: &str, line: &str, widths: &HashMap<&str, u32>) -> Option<String> {
    let element = line.split_once("vlSelf->")?.1.split([' ', ',', ')']).next()?;
    let member = element.split('[').next()?;
    let bits = match line.split_once("_RESET_") {
        Some((_, call)) => call.get(2..)?.split([',', ')']).next()?.parse().ok()?,
        None => {
            *widths.get(member).filter(|_| line.ends_with(" = 0;") && !element.contains('.'))?
        }
    };
    // Verilator's own variables have `__V`, and a call sets the default element of a queue.
    if member.contains("__V") || element.contains('(') {
        return None;
    }
    let path = if class == ROOT { member.into() } else { format!("{class}__DOT__{member}") };
    let is_two_state = !line.contains("_RAND_RESET_");
    Some(format!("cragen_add_variable(\"{path}\", &vlSelf->{element}, {bits}, {is_two_state});\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hooks(body: &str) -> Vec<String> {
        let code = format!(
            "VL_ATTR_COLD void Vmodel___024root___ctor_var_reset(Vmodel___024root* vlSelf) {{\n\
             {body}\n}}\nvoid other() {{\n    vlSelf->t__DOT__two = 0;\n}}\n"
        );
        let class = initialized_class(&code).unwrap();
        let patched = insert(class, "    CData/*4:0*/ t__DOT__two;", &code);
        let calls = patched.lines().filter_map(|line| line.strip_prefix("cragen_add_variable"));
        calls.map(|call| call.replace("t__DOT__", "").replace("__PVT__", "")).collect()
    }

    #[test]
    fn old_and_new_releases_give_the_same_variables() {
        let release_5_006 = "    vlSelf->t__DOT__m[__Vi0] = VL_RAND_RESET_I(8);
    VL_RAND_RESET_W(100, vlSelf->t__DOT__w);
    vlSelf->t__DOT__u.a = VL_RAND_RESET_Q(41);
    vlSelf->t__DOT__two = 0;
    VL_ZERO_RESET_W(71, vlSelf->t__DOT__ww);
    vlSelf->t__DOT__real = 0;
    vlSelf->t__DOT__queues[__Vi0].atDefault() = VL_RAND_RESET_I(8);
    vlSelf->__Vtrigrprev__TOP__clock = VL_RAND_RESET_I(1);";
        let release_5_052 = "    const uint64_t __VscopeHash = VL_MURMUR64_HASH(vlSelf->vlNamep);
    vlSelf->t__DOT__m[__Vi0] = VL_SCOPED_RAND_RESET_I(8, __VscopeHash, 1337ull);
    VL_SCOPED_RAND_RESET_W(100, vlSelf->t__DOT__w, __VscopeHash, 1767ull);
    vlSelf->t__DOT__u.__PVT__a = VL_SCOPED_RAND_RESET_Q(41, __VscopeHash, 6306ull);
    vlSelf->t__DOT__two = 0;
    VL_ZERO_RESET_W(71, vlSelf->t__DOT__ww);
    VL_ZERO_RESET_W(123, vlSelf->__Vtrigprevexpr___TOP__wide__0);";
        let expected = [
            r#"("m", &vlSelf->m[__Vi0], 8, false);"#,
            r#"("w", &vlSelf->w, 100, false);"#,
            r#"("u.a", &vlSelf->u.a, 41, false);"#,
            r#"("two", &vlSelf->two, 5, true);"#,
            r#"("ww", &vlSelf->ww, 71, true);"#,
        ];
        assert_eq!(hooks(release_5_006), expected);
        assert_eq!(hooks(release_5_052), expected);
    }
}
