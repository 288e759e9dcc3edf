//! Globals, and the kernels that use them.

use std::collections::BTreeSet;

use super::Builder;
use super::script::written;
use crate::testing::random::draft::Global;
use crate::testing::random::yaml::Map;

impl Builder<'_> {
    pub(super) fn global(&mut self, draft: &Global) -> Map {
        let families = &self.families;
        let readers = draft.readers.iter().filter(|_| !families.is_empty());
        let readers = BTreeSet::from_iter(readers.map(|index| index.index(families.len())));
        // There is one writer, so it cannot share its module.
        let alone = Vec::from_iter(families.iter().filter(|family| family.kernels.len() == 1));
        let writer = draft.writer.filter(|_| !alone.is_empty()).map(|index| *index.get(&alone));
        let readers = Vec::from_iter(readers.into_iter().map(|index| &families[index]));
        let claims = |name: &str| {
            let roles = format!("{name} {name}_write {name}_writedata");
            let users = readers.iter().chain(&writer);
            let ports = users.flat_map(|family| family.shell_ports("global", &roles));
            ports.chain([format!("global {name}")]).collect()
        };
        let name = self.names.give(&draft.name, "g", claims);
        self.script.global(
            &name,
            &draft.ty.clone(),
            draft.host_access,
            draft.init.as_deref().unwrap_or(&[0]),
        );
        let map = (Map::default().with("name", name))
            .described(draft.description.as_ref())
            .with("type", draft.ty.clone())
            .maybe("host_access", draft.host_access)
            .maybe("init", draft.init.as_ref().map(|bytes| written(&draft.ty.clone(), bytes)))
            .maybe("atomic", draft.atomic)
            .maybe("writer", writer.map(|family| &family.kernels[0].name));
        self.shared_bytes += (draft.ty.bytes() as u64).next_multiple_of(8);
        let readers = readers.iter().flat_map(|family| &family.kernels).map(|kernel| &kernel.name);
        match Vec::from_iter(readers).as_slice() {
            [only] => map.with("readers", only),
            readers => map.with_list("readers", readers),
        }
    }
}
