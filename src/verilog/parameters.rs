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

/// A parameter that cannot take the value that it was given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadParameter {
    pub name: String,
    /// What is wrong with it, such as "is a type". `None` if the module has no such parameter.
    pub reason: Option<String>,
    pub help: String,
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
        match &self.reason {
            None => format!("module `{module}` has no parameter `{name}`"),
            Some(reason) => format!("parameter `{name}` of module `{module}` {reason}"),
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
        let reason = match declared.iter().find(|(own, _)| own == name) {
            Some((_, ParameterKind::Settable)) => return None,
            Some((_, ParameterKind::Local)) => Some("is local, so it cannot be set".into()),
            Some((_, ParameterKind::Type)) => Some("is a type, so it cannot be set".into()),
            None => None,
        };
        let help = match settable.clone().next() {
            Some(_) => suggestion(name, settable.clone().map(|&(name, _)| name)),
            None => "remove it; the module has no parameter that can be set".into(),
        };
        Some(BadParameter { name: name.clone(), reason, help })
    };
    let refused = Vec::from_iter(overrides.iter().filter_map(refusal));
    if refused.is_empty() { Ok(()) } else { Err(PortsError::Parameters(refused)) }
}
