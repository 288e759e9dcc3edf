//! Reads the declarations and statements of the C++ that Verilator writes.

use std::collections::HashMap;

/// The class of the top module and of all that is inlined into it.
pub const ROOT: &str = "Vmodel___024root";

/// A member of a class or a struct.
struct Member<'a> {
    name: &'a str,
    /// The size of each unpacked dimension.
    sizes: Vec<u32>,
    element: Element<'a>,
}

enum Element<'a> {
    Bits(u32),
    /// A struct, or a type that holds no bits, like a string.
    Named(&'a str),
}

/// A vector of bits, or an array of them, in a class or in one of its structs.
pub struct Vector {
    /// The names that lead to it, as in `queue.valid`.
    pub path: String,
    /// The same with an index for each dimension, as in `queue[i0].valid`.
    pub element: String,
    pub sizes: Vec<u32>,
    pub bits: u32,
}

/// The members of each class and struct.
pub struct Types<'a>(HashMap<&'a str, Vec<Member<'a>>>);

impl<'a> Types<'a> {
    pub fn new(headers: impl Iterator<Item = &'a str>) -> Self {
        let (mut types, mut open) = (HashMap::<_, Vec<_>>::new(), None);
        for line in headers.flat_map(str::lines) {
            if ["class ", "struct ", "union "].iter().any(|start| line.starts_with(start)) {
                open = line.split(' ').find(|word| word.starts_with("Vmodel_"));
            } else if line.starts_with('}') {
                open = None;
            } else if let Some(name) = open {
                types.entry(name).or_default().extend(port(line).or_else(|| variable(line)));
            }
        }
        Self(types)
    }

    pub fn vectors(&self, class: &str) -> Vec<Vector> {
        self.vectors_within(class, 0)
    }

    /// `depth` is the number of indexes that lead to the class or struct.
    fn vectors_within(&self, name: &str, depth: usize) -> Vec<Vector> {
        let mut vectors = Vec::new();
        for Member { name, sizes, element } in self.0.get(name).into_iter().flatten() {
            let end = depth + sizes.len();
            let indexed = (depth..end).fold(name.to_string(), |it, n| format!("{it}[i{n}]"));
            match *element {
                Element::Bits(bits) => vectors.push(Vector {
                    path: name.to_string(),
                    element: indexed,
                    sizes: sizes.clone(),
                    bits,
                }),
                Element::Named(inner) => {
                    vectors.extend(self.vectors_within(inner, end).into_iter().map(|it| Vector {
                        path: format!("{name}.{}", it.path),
                        element: format!("{indexed}.{}", it.element),
                        sizes: [&sizes[..], &it.sizes].concat(),
                        bits: it.bits,
                    }))
                }
            }
        }
        vectors
    }
}

fn width(high: &str, low: &str) -> Option<u32> {
    Some(high.parse::<i32>().ok()?.abs_diff(low.parse().ok()?) + 1)
}

/// Reads a line like `VL_OUT8(q,3,0);` or `VL_OUTW(rows[2][3],99,0,4);`.
fn port(line: &str) -> Option<Member<'_>> {
    let (_, arguments) = line.trim().strip_prefix("VL_")?.strip_suffix(");")?.split_once('(')?;
    let mut arguments = arguments.split(',');
    let mut parts = arguments.next()?.split('[');
    Some(Member {
        name: parts.next()?,
        sizes: parts.map(|size| size.strip_suffix(']')?.parse().ok()).collect::<Option<_>>()?,
        element: Element::Bits(width(arguments.next()?, arguments.next()?)?),
    })
}

/// Reads a line like `CData/*4:0*/ count;` or `VlUnpacked<Vmodel_entry_t__struct1, 2> queue;`.
fn variable(line: &str) -> Option<Member<'_>> {
    let (mut ty, name) = line.trim().strip_suffix(';')?.rsplit_once(' ')?;
    let mut sizes = Vec::new();
    while let Some(arguments) = ty.strip_prefix("VlUnpacked<") {
        let (inner, size) = arguments.strip_suffix('>')?.rsplit_once(", ")?;
        sizes.push(size.parse().ok()?);
        ty = inner;
    }
    let element = match ty.strip_suffix("*/").and_then(|ty| ty.split_once("/*")) {
        Some((_, range)) => range.split_once(':').and_then(|(high, low)| width(high, low)),
        None => None,
    };
    let element = element.map_or(Element::Named(ty), Element::Bits);
    (!ty.starts_with("static ") && identifier(name) == name).then_some(Member {
        name,
        sizes,
        element,
    })
}

/// The identifier that the text starts with.
pub fn identifier(text: &str) -> &str {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default()
}

/// A statement of a function that works on one class.
pub struct Statement<'a> {
    pub class: &'a str,
    pub is_in_constructor: bool,
    pub text: String,
}

impl Statement<'_> {
    /// The rest of the text from each member of the class that it names.
    pub fn members(&self) -> impl Iterator<Item = &str> {
        let after_self = self.text.split("vlSelf").skip(1);
        after_self.filter_map(|rest| rest.strip_prefix("->").or(rest.strip_prefix("Ref.")))
    }
}

/// Each line of the functions that work on one class, with the class and whether the function is its
/// constructor.
fn function_lines(code: &str) -> impl Iterator<Item = (&str, bool, &str)> {
    let mut function = None;
    code.lines().filter_map(move |line| {
        if line.starts_with(|c: char| c.is_ascii_alphabetic()) {
            let class = line.split_once("* vlSelf").and_then(|it| it.0.rsplit_once('('));
            function = class.map(|(name, class)| (class, name.contains("_ctor_var_reset")));
        }
        function.map(|(class, is_constructor)| (class, is_constructor, line.trim()))
    })
}

/// The simple statements, each joined into one line.
pub fn statements(code: &str) -> impl Iterator<Item = Statement<'_>> {
    let mut text = String::new();
    function_lines(code).filter_map(move |(class, is_in_constructor, line)| {
        match line {
            _ if line.starts_with("//") => {}
            _ if line.starts_with('#') || line.ends_with(['{', '}']) => text.clear(),
            _ => text += line,
        }
        let text = text.ends_with(';').then(|| std::mem::take(&mut text))?;
        Some(Statement { class, is_in_constructor, text })
    })
}

/// Each member that the code uses outside a constructor, with its class where that is certain.
pub fn used_members(code: &str) -> impl Iterator<Item = (Option<&str>, &str)> {
    let lines = function_lines(code).filter(|&(_, is_constructor, _)| !is_constructor);
    lines.flat_map(|(class, _, line)| {
        line.match_indices(['.', '>']).filter_map(move |(at, _)| {
            let (owner, member) = line.split_at(at + 1);
            let class = match owner {
                _ if owner.ends_with("vlSelf->") || owner.ends_with("vlSelfRef.") => Some(class),
                _ if owner.ends_with("vlSymsp->TOP.") => Some(ROOT),
                _ => None,
            };
            let name = identifier(member);
            let is_method = member[name.len()..].starts_with('(');
            (!is_method).then_some((class, name))
        })
    })
}
