//! Which of a module's parameters can be set from outside, whichever tool has read it.

use crate::diagnostic::suggestion;

/// The name of a parameter, and its value as a Verilog constant.
pub type Override = (String, String);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParameterKind {
    Settable,
    /// A `localparam`, or a `parameter` in the body of a module that has a parameter port list.
    Local,
    Type,
}

/// A parameter that was given a value, and cannot take one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadParameter {
    pub name: String,
    /// `None` if the module declares no such parameter.
    pub kind: Option<ParameterKind>,
    /// The parameters that can be set, in order.
    pub settable: Vec<String>,
}

/// Why a module's ports could not be listed. `E` is the error of the tool that read it.
#[derive(Debug)]
pub enum PortsError<E> {
    Parameters(Vec<BadParameter>),
    Unread(E),
}

impl<E> From<E> for PortsError<E> {
    fn from(error: E) -> Self {
        Self::Unread(error)
    }
}

impl BadParameter {
    pub fn message(&self, module: &str) -> String {
        let name = &self.name;
        match self.kind {
            None | Some(ParameterKind::Settable) => {
                format!("module `{module}` has no parameter `{name}`")
            }
            Some(ParameterKind::Local) => {
                format!("parameter `{name}` of module `{module}` is local, so it cannot be set")
            }
            Some(ParameterKind::Type) => {
                format!("parameter `{name}` of module `{module}` is a type, so it cannot be set")
            }
        }
    }

    pub fn help(&self) -> String {
        match self.settable.is_empty() {
            true => "remove it; the module has no parameter that can be set".into(),
            false => suggestion(&self.name, self.settable.iter().map(String::as_str)),
        }
    }
}

/// Fails unless each override names a settable one of the `declared` parameters.
pub(super) fn require_settable<E>(
    declared: &[(&str, ParameterKind)],
    overrides: &[Override],
) -> Result<(), PortsError<E>> {
    let settable = declared.iter().filter(|(_, kind)| *kind == ParameterKind::Settable);
    let refusal = |(name, _): &Override| {
        let kind = declared.iter().find(|(own, _)| own == name).map(|&(_, kind)| kind);
        (kind != Some(ParameterKind::Settable)).then(|| BadParameter {
            name: name.clone(),
            kind,
            settable: settable.clone().map(|&(name, _)| name.into()).collect(),
        })
    };
    let refused = Vec::from_iter(overrides.iter().filter_map(refusal));
    if refused.is_empty() { Ok(()) } else { Err(PortsError::Parameters(refused)) }
}
