//! Globals, and the kernels that use them.

use std::collections::BTreeSet;

use num_bigint::BigUint;

use super::Builder;
use super::value::{from_pattern, written};
use crate::testing::random::draft::Global;
use crate::testing::random::yaml::{Map, spelled};
use crate::value::Type;

impl Builder<'_> {
    pub(super) fn global(&mut self, draft: &Global) -> Map {
        let (families, ty) = (&self.families, self.ty(&draft.ty));
        let readers = draft.readers.iter().filter(|_| !families.is_empty());
        let readers = BTreeSet::from_iter(readers.map(|index| index.index(families.len())));
        // There is one writer, so it cannot share its module.
        let alone =
            Vec::from_iter((0..families.len()).filter(|&it| families[it].kernels.len() == 1));
        let writer = draft.writer.filter(|_| !alone.is_empty()).map(|index| *index.get(&alone));
        let claims = |name: &str| {
            let roles = format!("{name} {name}_write {name}_writedata");
            let users = readers.iter().chain(&writer);
            let ports = users.flat_map(|&index| families[index].shell_ports("global", &roles));
            ports.chain([format!("global {name}")]).collect()
        };
        let name = self.names.give(&draft.name, "g", claims);
        let init = draft.init.as_ref().map(|pattern| from_pattern(&ty, pattern));
        let map = (Map::default().with("name", &name))
            .described(draft.description.as_ref())
            .with("type", spelled(&ty))
            .maybe("host_access", draft.host_access)
            .maybe("init", init.as_ref().map(|init| written(&ty, init)))
            .maybe("atomic", draft.atomic)
            .maybe("writer", writer.map(|index| &families[index].kernels[0].name));
        let kernels = readers.iter().flat_map(|&index| &families[index].kernels);
        let map = match Vec::from_iter(kernels.map(|kernel| &kernel.name)).as_slice() {
            [only] => map.with("readers", only),
            readers => map.with_list("readers", readers),
        };
        self.shared_bytes += (ty.bytes() as u64).next_multiple_of(8);

        let held = self.script.global(&name, &ty, draft.host_access, init.unwrap_or_default());
        let held =
            writer.and_then(|index| self.write_global(index, &name, &ty, draft)).unwrap_or(held);
        for index in BTreeSet::from_iter(readers.iter().copied().chain(writer)) {
            if let Some(module) = &mut self.families[index].module {
                module.read_global(&name, &ty, &held, readers.contains(&index));
            }
        }
        map
    }

    /// Returns the value that the family's module writes. A stub writes none.
    fn write_global(
        &mut self,
        family: usize,
        name: &str,
        ty: &Type,
        draft: &Global,
    ) -> Option<BigUint> {
        let module = self.families[family].module.as_mut()?;
        let value = self.script.value(ty);
        let get = Map::default().with("global", name).with("expect", written(ty, &value));
        module.write_global(name, ty, &value, (draft.host_access != Some("write")).then_some(get));
        Some(value)
    }
}
