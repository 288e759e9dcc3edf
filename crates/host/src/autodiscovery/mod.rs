//! How a board describes itself: the autodiscovery string in its ROM, in the format of Intel's
//! runtime.

mod map;
mod parse;
mod print;
mod rom;
#[cfg(test)]
mod tests;
mod tokens;

/// The only version of the format that the runtime takes.
const FORMAT: u64 = 23;

/// A whole string, as far as a driver needs it. It is made by [`Device::read`] or [`str::parse`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Device {
    /// A hash that differs from one build to another.
    pub hash: String,
    /// The board's name.
    pub board: String,
    /// The size of the device memory, in all its banks.
    pub memory_bytes: u64,
    /// Whether there are any registers behind the window.
    pub has_csr: bool,
    /// The kernels that can be launched.
    pub kernels: Vec<Kernel>,
    /// The pipes that the host has an end of.
    pub pipes: Vec<Pipe>,
    /// The globals in the registers.
    pub globals: Vec<Global>,
}

/// A kernel that can be launched.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kernel {
    /// Its name.
    pub name: String,
    /// The register address of its block.
    pub base: u64,
    /// The size of its block, or 0 with none.
    pub bytes: u64,
    /// How many launches may wait behind a run.
    pub fast_launch_depth: u64,
    /// Whether it takes more than a single work item.
    pub is_ndrange: bool,
    /// Its arguments, in order.
    pub args: Vec<Argument>,
    /// Under streaming control, its ports for start and done.
    pub streaming_ports: Option<[String; 2]>,
}

/// An argument of a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Argument {
    /// `arg0`, `arg1` and so on if the string has no names.
    pub name: String,
    /// As in a spec, or as in OpenCL C. It is empty if the string has none.
    pub type_name: String,
    /// Its size on the device.
    pub bytes: u64,
    /// Whether it is the address of a buffer in the device memory.
    pub is_buffer: bool,
    /// For a conduit, which takes no register, its port.
    pub port: Option<String>,
}

/// The host's end of a pipe.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pipe {
    /// Its name.
    pub name: String,
    /// Whether the host writes it.
    pub is_from_host: bool,
    /// The size of a beat.
    pub bytes: u64,
    /// The beats that it holds.
    pub depth: u64,
    /// The address of its data, in the kernel interface. `None` for a stream.
    pub address: Option<u64>,
    /// Whether it has a handshake.
    pub has_flag: bool,
}

/// A global in the registers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Global {
    /// Its name.
    pub name: String,
    /// Its register address.
    pub address: u64,
    /// Its size in bytes.
    pub bytes: u64,
    /// Whether the host may read it.
    pub is_readable: bool,
    /// Whether the host may write it.
    pub is_writable: bool,
}
