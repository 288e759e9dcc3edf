//! Orders accesses to a device with those to memory, as the device sees them.

use std::sync::atomic::{Ordering, fence};

/// Every access before it takes effect before any after it.
///
/// An atomic fence alone orders memory between processors. On Arm it does not reach a device
/// outside their cluster, and on RISC-V it does not cover I/O.
pub fn barrier() {
    // SAFETY: each instruction only waits, and changes no register or memory.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("dsb sy", options(nostack, preserves_flags));
    }
    // SAFETY: as above. The directive lets it build for Rust's targets that start at ARMv6.
    #[cfg(target_arch = "arm")]
    unsafe {
        std::arch::asm!(".arch armv7-a", "dsb sy", options(nostack, preserves_flags));
    }
    // SAFETY: as above.
    #[cfg(any(target_arch = "riscv32", target_arch = "riscv64"))]
    unsafe {
        std::arch::asm!("fence iorw, iorw", options(nostack, preserves_flags));
    }
    // SAFETY: as above. It also drains a write-combining buffer.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::asm!("mfence", options(nostack, preserves_flags));
    }
    fence(Ordering::SeqCst);
}
