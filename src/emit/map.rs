//! The registers and ports, as tables for a terminal.

use askama::Template;

use crate::csr::{BUSY_BIT, DONE_BIT, REGISTER_BYTES, RUNNING_BIT, VERSION_SHIFT};
use crate::design::pipe::{End, Side};
use crate::design::ports::{Group, flatten};
use crate::design::{Csr, Design, Kernel};

#[derive(Template)]
#[template(path = "map.txt")]
struct Map<'a> {
    name: &'a str,
    bus: Option<String>,
    tables: Vec<Table>,
}

struct Table {
    title: String,
    rows: Vec<Vec<String>>,
}

impl Table {
    fn new<const N: usize>(
        title: String,
        heading: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> Self {
        Self {
            title,
            rows: [heading.map(String::from)].into_iter().chain(rows).map(Vec::from).collect(),
        }
    }

    fn lines(&self) -> Vec<String> {
        let width =
            |column: usize| self.rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
        let widths: Vec<_> = (0..self.rows[0].len()).map(width).collect();
        let line = |row: &Vec<String>| {
            let cells: Vec<_> =
                row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).collect();
            cells.join("  ").trim_end().to_owned()
        };
        self.rows.iter().map(line).collect()
    }
}

pub fn map(design: &Design) -> String {
    let mut tables = Vec::new();
    if let Some(csr) = &design.csr {
        tables.extend(design.kernels.iter().map(|kernel| registers(design, csr, kernel)));
    }
    tables.extend(pipes(design));
    tables.push(ports(format!("Ports of {}", design.name), design.outside_ports()));
    tables.extend(design.modules().map(|kernel| {
        ports(
            format!("Ports of kernel module {}", kernel.module.value),
            design.kernel_ports(kernel),
        )
    }));
    let bus = design.csr.as_ref().map(|csr| {
        format!("CSR version {} on {}-bit Avalon-MM. Software uses byte addresses, and the port word addresses.", csr.version.number, csr.data_bits())
    });
    Map { name: &design.name, bus, tables }.to_string()
}

fn registers(design: &Design, csr: &Csr, kernel: &Kernel) -> Table {
    let row = |address: u64, bytes: usize, access: &str, name: &str, content: String| {
        [
            format!("{address:#04x}"),
            format!("{:#04x}", address / csr.word_bytes),
            bytes.to_string(),
            access.into(),
            name.into(),
            content,
        ]
    };
    let fixed = |offset: u64, access, name, content| {
        row(kernel.base + offset, REGISTER_BYTES, access, name, content)
    };
    let version = csr.version;
    let status = format!(
        "bit {DONE_BIT} done, bit {BUSY_BIT} busy, bit {RUNNING_BIT} running, bits 31:{VERSION_SHIFT} version"
    );
    let control = [
        fixed(version.status, "read", "status", status),
        fixed(version.start, "write", "start", "1 starts a run".into()),
        fixed(
            version.finish_counter,
            "read",
            "finish_counter",
            format!("{} bits; the read clears it", csr.finish_counter_bits),
        ),
    ];
    let args = kernel.args.iter().map(|arg| {
        row(arg.address, arg.ty.bytes(), "write", &arg.name, format!("argument, {}", arg.ty))
    });
    let pipes = design.csr_pipes(kernel).map(|(pipe, end)| {
        let access = if end.side == Side::Entering { "write" } else { "read" };
        row(
            end.address,
            pipe.ty.bytes(),
            access,
            &pipe.name,
            format!("pipe, {}; its latest value", pipe.ty),
        )
    });
    let title =
        format!("Kernel {}: {} bytes at {:#x}", kernel.name, kernel.block_bytes, kernel.base);
    Table::new(
        title,
        ["Byte", "Word", "Bytes", "Access", "Name", "Content"],
        control.into_iter().chain(args).chain(pipes),
    )
}

fn pipes(design: &Design) -> Option<Table> {
    let describe = |end: &End| match end {
        End::Kernel { kernel, .. } => design.kernels[*kernel].name.clone(),
        End::AvalonSt(stream) => format!("avalon_st, ready latency {}", stream.ready_latency),
        End::Csr(_) => "csr".into(),
    };
    let rows = design.pipes.iter().map(|pipe| {
        [
            pipe.name.clone(),
            pipe.ty.to_string(),
            describe(&pipe.from),
            describe(&pipe.to),
            pipe.storage().capacity().to_string(),
        ]
    });
    (!design.pipes.is_empty())
        .then(|| Table::new("Pipes".into(), ["Name", "Type", "From", "To", "Capacity"], rows))
}

fn ports(title: String, groups: Vec<Group>) -> Table {
    let rows =
        flatten(groups).map(|port| [port.direction.to_string(), port.bits.to_string(), port.name]);
    Table::new(title, ["Direction", "Bits", "Name"], rows)
}
