//! The registers that hold a value: arguments, work sizes, globals, and the data of csr pipes.

use std::ops::Range;

use askama::Template;
use num_bigint::BigUint;

use super::Core;
use super::decoder::{HostWrite, slices};
use super::wide::Restore;
use crate::design::Design;
use crate::design::global::Global;
use crate::design::ports::RESET;
use crate::design::registers::Register;
use crate::design::shell::launch::Launch;
use crate::emit::parts::text::select;
use crate::emit::parts::{Comment, declaration};

#[derive(Template)]
#[template(path = "parts/register.v", escape = "none")]
pub(super) struct Stored {
    pub comment: Comment,
    pub reset: &'static str,
    /// `None` when the register is a port.
    pub declaration: Option<String>,
    pub words: Vec<StoredWord>,
    pub assigns: Vec<(String, String)>,
}

/// The part of a register that one bus word holds.
pub(super) struct StoredWord {
    pub target: String,
    pub after_reset: String,
    pub kernel_write: Option<KernelWrite>,
    pub host_write: Option<HostUpdate>,
}

/// What the host's write does to such a part. Bytes from the bus come last, and so win.
pub(super) struct HostUpdate {
    pub condition: String,
    pub from_staging: Vec<Restore>,
    pub from_bus: Option<HostWrite>,
}

impl From<HostWrite> for HostUpdate {
    fn from(write: HostWrite) -> Self {
        Self { condition: write.condition.clone(), from_staging: Vec::new(), from_bus: Some(write) }
    }
}

pub(super) struct KernelWrite {
    pub strobe: String,
    pub data: String,
}

/// What to say of a register, and what resets it.
pub(super) struct About<'a> {
    pub kind: &'a str,
    pub name: &'a str,
    pub remark: String,
    pub description: &'a str,
    pub reset: &'static str,
}

impl Core<'_> {
    pub(super) fn inputs(&mut self, launch: &Launch<'_>) {
        let kernel = launch.kernel;
        let remark = if kernel.is_buffered {
            "staged for the next run"
        } else {
            "the kernel sees it directly"
        };
        for (kind, inputs) in [("Work size", &kernel.work_sizes), ("Argument", &kernel.args)] {
            for input in inputs {
                let Some(register) = &input.register else { continue };
                let name = &format!("{} of {}", input.name, kernel.name);
                let about = About {
                    kind,
                    name,
                    remark: remark.into(),
                    description: &input.description,
                    reset: RESET,
                };
                self.store(about, register, &launch.register(input).name, None, Vec::new());
            }
        }
    }

    pub(super) fn global(&mut self, design: &Design, global: &Global) {
        let value = self.names.part(&global.name, "value");
        let writer = global.writer.map(|writer| &design.kernels[writer]);
        let remark = match (global.register.access.writes(), writer) {
            (true, Some(writer)) => format!("the host and kernel {} write it", writer.name),
            (false, Some(writer)) => format!("kernel {} writes it", writer.name),
            (true, None) => "the host writes it".into(),
            (false, None) => "a constant".into(),
        };
        let write = writer.map(|writer| {
            let [strobe, data] = global.write_ports().map(|port| writer.shell_port(&port));
            KernelWrite { strobe, data }
        });
        let readers = global
            .readers
            .iter()
            .map(|&reader| (design.kernels[reader].shell_port(&global.port()), value.clone()));
        if global.readers.is_empty() && !global.register.access.reads() {
            self.unused.push(value.clone());
        }
        let about = About {
            kind: "Global",
            name: &global.name,
            remark,
            description: &global.description,
            reset: self.reset,
        };
        self.store(about, &global.register, &value, write, readers.collect());
    }

    pub(super) fn store(
        &mut self,
        about: About<'_>,
        register: &Register,
        signal: &str,
        kernel_write: Option<KernelWrite>,
        assigns: Vec<(String, String)>,
    ) {
        let Register { address, ty, access, .. } = *register;
        let (width, after_reset) = (ty.bits(), register.reset_bytes());
        let what = format!("{} {}", about.kind.to_lowercase(), about.name);
        let staging = self.stage(&what, register, signal);
        let slices = slices(self.csr, address, width);
        let words = slices.iter().map(|slice| StoredWord {
            target: select(signal, width, slice.bits.clone()),
            after_reset: literal(&after_reset, slice.bits.clone()),
            kernel_write: kernel_write.as_ref().map(|write| KernelWrite {
                strobe: write.strobe.clone(),
                data: select(&write.data, width, slice.bits.clone()),
            }),
            host_write: access.writes().then(|| {
                let write = self.decoder.write(signal, width, slice);
                match &staging {
                    Some(staging) => staging.update(slice, write),
                    None => write.into(),
                }
            }),
        });
        let words = words.collect();
        let is_port = self.ports.contains(signal);
        self.reg_ports.extend(is_port.then(|| signal.into()));
        let title =
            format!("{} {}, {ty} at byte {address:#x}: {}.", about.kind, about.name, about.remark);
        self.parts.push(Box::new(Stored {
            comment: Comment::new(2, &title, about.description),
            reset: about.reset,
            declaration: (!is_port).then(|| declaration("reg", width, signal)),
            words,
            assigns,
        }));
        match register.captured_bits() {
            Some(bits) => self.capture(&what, register, signal, bits),
            None if access.reads() => self.reads.show(&what, address, signal, width),
            None => {}
        }
    }
}

/// One slice of a value, whose padding is 0.
pub(super) fn literal(bytes: &[u8], bits: Range<u32>) -> String {
    let value =
        BigUint::from_bytes_le(&bytes[bits.start as usize / 8..bits.end.div_ceil(8) as usize]);
    if value.bits() <= 3 {
        format!("{}'d{value}", bits.len())
    } else {
        format!("{}'h{value:x}", bits.len())
    }
}
