//! How a kernel's module is joined to the shell, as text. Signals have the top module's names.

use crate::design::expr::Expr;
use crate::design::{Control, Kernel};

pub struct Joins {
    /// Each of the module's ports, and what it is joined to.
    pub connections: Vec<[String; 2]>,
    /// Each other signal that the top module drives for it, and its value.
    pub assigns: Vec<[String; 2]>,
}

impl Joins {
    /// `None` if the module has exactly the ports that the spec gives it.
    pub fn of(kernel: &Kernel) -> Option<Self> {
        let joining = kernel.joining.as_ref()?;
        let text =
            |value: &Expr| if *value == Expr::Open { "open".into() } else { value.to_string() };
        let connections = joining.connections.iter().map(|it| [it.port.clone(), text(&it.value)]);
        let assigns = joining.assigns.iter().map(|(target, value)| [target, value].map(text));
        Some(Self { connections: connections.collect(), assigns: assigns.collect() })
    }
}

/// Whether its module has ports that start and end a run.
pub fn has_handshake(kernel: &Kernel) -> bool {
    kernel.control != Control::Autorun && kernel.cluster.is_none()
}
