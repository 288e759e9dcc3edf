//! Lets `cragen` make the public types that other crates can only read. It then sets their fields.

use super::layout::Layout;
use crate::RegisterMap;
use crate::autodiscovery::{Argument, Device, Global, Kernel, Pipe};

#[doc(hidden)]
impl RegisterMap {
    pub fn new(own: Layout, others: Vec<Layout>, layout_id: Option<u32>) -> Self {
        Self { own, others: Some(others), takes_any_version: false, layout_id }
    }

    /// The layout in the design's own CSR version.
    pub fn layout(&self) -> &Layout {
        &self.own
    }
}

#[doc(hidden)]
impl Device {
    pub fn new(board: &str, memory_bytes: u64) -> Self {
        Self {
            hash: String::new(),
            board: board.into(),
            memory_bytes,
            has_csr: false,
            kernels: Vec::new(),
            pipes: Vec::new(),
            globals: Vec::new(),
        }
    }
}

#[doc(hidden)]
impl Kernel {
    pub fn new(name: &str, args: Vec<Argument>) -> Self {
        Self {
            name: name.into(),
            base: 0,
            bytes: 0,
            fast_launch_depth: 0,
            is_ndrange: false,
            args,
            streaming_ports: None,
        }
    }
}

#[doc(hidden)]
impl Argument {
    pub fn new(name: &str, type_name: String, bytes: u64) -> Self {
        Self { name: name.into(), type_name, bytes, is_buffer: false, port: None }
    }
}

#[doc(hidden)]
impl Pipe {
    pub fn new(name: &str, bytes: u64) -> Self {
        let name = name.into();
        Self { name, is_from_host: false, bytes, depth: 1, address: None, has_flag: false }
    }
}

#[doc(hidden)]
impl Global {
    pub fn new(name: &str, address: u64, bytes: u64) -> Self {
        Self { name: name.into(), address, bytes, is_readable: false, is_writable: false }
    }
}
