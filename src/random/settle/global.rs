//! Globals, and the kernels that use them.

use std::collections::BTreeSet;

use super::Draft;
use crate::random::wish::Global;
use crate::random::yaml::Map;
use crate::value::Type;

impl Draft<'_> {
    pub(super) fn global(&mut self, wish: &Global) -> Map {
        let families = &self.families;
        let readers = wish.readers.iter().filter(|_| !families.is_empty());
        let readers = BTreeSet::from_iter(readers.map(|index| index.index(families.len())));
        // There is one writer, so it cannot share its module.
        let alone = Vec::from_iter(families.iter().filter(|family| family.kernels.len() == 1));
        let writer = wish.writer.filter(|_| !alone.is_empty()).map(|index| *index.get(&alone));
        let readers = Vec::from_iter(readers.into_iter().map(|index| &families[index]));
        let claims = |name: &str| {
            let roles = format!("{name} {name}_write {name}_writedata");
            let users = readers.iter().chain(&writer);
            let ports = users.flat_map(|family| family.shell_ports("global", &roles));
            ports.chain([format!("global {name}")]).collect()
        };
        let map = (Map::default().with("name", self.names.give(&wish.name, "g", claims)))
            .described(wish.description.as_ref())
            .with("type", wish.ty)
            .maybe("host_access", wish.host_access)
            .maybe("init", wish.init.as_ref().map(|bytes| value(wish.ty, bytes)))
            .maybe("writer", writer.map(|family| &family.kernels[0].name));
        self.shared_bytes += (wish.ty.bytes() as u64).next_multiple_of(8);
        let readers = readers.iter().flat_map(|family| &family.kernels).map(|kernel| &kernel.name);
        match Vec::from_iter(readers).as_slice() {
            [only] => map.with("readers", only),
            readers => map.with_list("readers", readers),
        }
    }
}

/// The value that these bytes make when they are repeated, as a spec writes it.
fn value(ty: Type, pattern: &[u8]) -> String {
    let value = ty.decode(&pattern.repeat(ty.bytes())[..ty.bytes()]);
    match (ty, value.to_u64()) {
        (Type::Bool, Some(bit)) => (bit == 1).to_string(),
        (Type::Pointer, Some(address)) => format!("{address:#x}"),
        _ => value.to_string().replace("inf", ".inf").replace("NaN", ".nan"),
    }
}
