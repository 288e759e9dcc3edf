//! The state that `` `timescale `` and `` `default_nettype `` set.

/// The settings in force at some point in the sources.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The time unit. `precision` is in femtoseconds too.
    pub femtoseconds: f64,
    pub precision: f64,
    pub has_implicit_nets: bool,
}

/// Converts a time like `10ns`.
pub fn femtoseconds(time: &str) -> Option<f64> {
    let mut units = ["fs", "ps", "ns", "us", "ms", "s"].into_iter().zip(0..);
    units.find_map(|(unit, power)| {
        Some(time.strip_suffix(unit)?.replace('_', "").parse::<f64>().ok()? * 1000f64.powi(power))
    })
}
