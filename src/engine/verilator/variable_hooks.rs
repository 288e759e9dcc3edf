//! Makes a Verilated model tell the shim where each of its variables is stored.
//!
//! The search for a missing reset sets registers one by one, and Verilator's own option can only
//! randomise them all. Its XML and JSON outputs describe the design before it is optimised, and give
//! no addresses. So the constructor of each class gets a call of `cragen_add_variable` for each
//! vector that its header declares.

use std::collections::{HashMap, HashSet};

use super::cpp::{self, ROOT, Types, Vector};
use super::dont_cares;

/// Follows a class's name in the call with which its constructor gives each variable a first value.
const RESET_CALL: &str = "___ctor_var_reset(this);";

pub struct Hooks<'a> {
    types: Types<'a>,
    /// A member that nothing uses holds no state, though reset leaves it as it was.
    used: HashSet<(Option<&'a str>, &'a str)>,
    /// The class and the path of each vector that always starts at 0.
    two_state: HashSet<(&'a str, String)>,
    /// For a class and a member that holds an X, the variable that gets the X.
    targets: HashMap<(&'a str, String), String>,
}

impl<'a> Hooks<'a> {
    pub fn new(
        headers: impl Iterator<Item = &'a str>,
        sources: impl Iterator<Item = &'a str> + Clone,
    ) -> Self {
        let (mut two_state, mut targets) = (HashSet::new(), HashMap::new());
        let used = sources.clone().flat_map(cpp::used_members).collect();
        for statement in sources.flat_map(cpp::statements) {
            let class = statement.class;
            if !statement.is_in_constructor {
                for (member, target) in dont_cares::assignments(&statement) {
                    targets.entry((class, member)).or_insert(target);
                }
            } else if !statement.text.contains("_RAND_RESET_") {
                two_state.extend(statement.members().next().map(|it| (class, path(it))));
            }
        }
        Self { types: Types::new(headers), used, two_state, targets }
    }

    /// Returns `code` with the calls added, if it has a constructor.
    pub fn insert(&self, code: &str) -> String {
        let mut patched = String::new();
        for line in code.lines() {
            patched.extend([line, "\n"]);
            if let Some(class) = line.trim().strip_suffix(RESET_CALL) {
                let vectors = self.types.vectors(class);
                patched.extend(vectors.iter().filter_map(|vector| self.hook(class, vector)));
            }
        }
        patched
    }

    fn hook(&self, class: &str, Vector { path, element, sizes, bits }: &Vector) -> Option<String> {
        let member = cpp::identifier(path);
        if !self.used.contains(&(Some(class), member)) && !self.used.contains(&(None, member)) {
            return None;
        }
        let key = (class, path.clone());
        let (path, kind) = match dont_cares::instance_of(path) {
            Some(instance) => {
                (instance.to_owned() + self.targets.get(&key).map_or("", |it| it), "DONT_CARE")
            }
            // The other variables of Verilator's own.
            None if path.contains("__V") => return None,
            None if self.two_state.contains(&key) => (key.1, "TWO_STATE"),
            None => (key.1, "FOUR_STATE"),
        };
        let module = class.strip_prefix("Vmodel_").filter(|_| class != ROOT);
        let path = module.map(|module| format!("{module}__DOT__{path}")).unwrap_or(path);
        let loops = sizes.iter().enumerate();
        let loops = loops.map(|(n, size)| format!("for (int i{n} = 0; i{n} < {size}; i{n}++) "));
        Some(format!(
            "{}cragen_add_variable(\"{path}\", &this->{element}, {bits}, CRAGEN_{kind});\n",
            String::from_iter(loops)
        ))
    }
}

/// `queue.valid` for `queue[__Vi0].valid = 0;`.
fn path(text: &str) -> String {
    let element = text.split([' ', ',', ')']).next().unwrap_or_default();
    Vec::from_iter(element.split('.').map(cpp::identifier)).join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: &str = "struct Vmodel_u_t__struct1 {
    QData/*40:0*/ a;
    VlUnpacked<CData/*2:0*/, 5> b;
};
class Vmodel___024root final {
    VL_OUTW(rows[2][3],99,0,4);
    CData/*4:0*/ two;
    CData/*0:-3*/ preset;
    VlWide<3>/*70:0*/ wide;
    VlUnpacked<Vmodel_u_t__struct1, 2> u;
    VlQueue<CData/*7:0*/> queue;
    double real;
    VL_IN8(unused,0,0);
    static constexpr IData/*31:0*/ SIZE = 4U;
    CData/*0:0*/ __Vtrigrprev__TOP__clock;
    CData/*4:0*/ __Vxrand___0;
    Vmodel___024root* parent;
};";

    fn hooks(constructor: &str, logic: &str) -> Vec<String> {
        let code = format!(
            "void {ROOT}___ctor_var_reset({ROOT}* vlSelf) {{\n{constructor}\n}}\n\
             void {ROOT}___nba({ROOT}* vlSelf) {{\n{logic}\n}}\n\
             {ROOT}::{ROOT}() {{\n    {ROOT}{RESET_CALL}\n}}\n"
        );
        let patched = Hooks::new([HEADER].into_iter(), [&*code].into_iter()).insert(&code);
        let calls = patched.lines().filter_map(|line| line.split_once("cragen_add_variable"));
        calls.map(|(loops, call)| format!("{} {call}", loops.matches("for").count())).collect()
    }

    #[test]
    fn old_and_new_releases_give_the_same_variables() {
        let release_5_006 = "    VL_RAND_RESET_W(100, vlSelf->rows[__Vi0][__Vi1]);
    vlSelf->two = 0;
    vlSelf->preset = VL_RAND_RESET_I(4);
    VL_ZERO_RESET_W(71, vlSelf->wide);
    vlSelf->u[__Vi0].a = VL_RAND_RESET_Q(41);
    vlSelf->u[__Vi0].b[__Vi1] = 0;";
        // It leaves out a variable that has an initial value.
        let release_5_052 =
            "    VL_SCOPED_RAND_RESET_W(100, vlSelf->rows[__Vi0][__Vi1], __VscopeHash, 1ull);
    vlSelf->two = 0;
    VL_ZERO_RESET_W(71, vlSelf->wide);
    vlSelf->u[__Vi0].a = VL_SCOPED_RAND_RESET_Q(41, __VscopeHash, 6306ull);
    vlSelf->u[__Vi0].b[__Vi1] = 0;";
        let expected = [
            r#"2 ("rows", &this->rows[i0][i1], 100, CRAGEN_FOUR_STATE);"#,
            r#"0 ("two", &this->two, 5, CRAGEN_TWO_STATE);"#,
            r#"0 ("preset", &this->preset, 4, CRAGEN_FOUR_STATE);"#,
            r#"0 ("wide", &this->wide, 71, CRAGEN_TWO_STATE);"#,
            r#"1 ("u.a", &this->u[i0].a, 41, CRAGEN_FOUR_STATE);"#,
            r#"2 ("u.b", &this->u[i0].b[i1], 3, CRAGEN_TWO_STATE);"#,
            r#"0 ("preset", &this->__Vxrand___0, 5, CRAGEN_DONT_CARE);"#,
        ];
        let logic =
            "    if (vlSelf->rows[0][0][0] + vlSelf->two + vlSelf->preset + vlSelf->wide[0]) {
        vlSelf->__Vdly__preset
            = vlSelf->__Vxrand___0 + vlSelf->u[0].a + vlSelf->real + vlSelf->queue.size();
    }";
        assert_eq!(hooks(release_5_006, logic), expected);
        assert_eq!(hooks(release_5_052, &logic.replace("->", "Ref.")), expected);
    }
}
