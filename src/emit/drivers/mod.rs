//! Host drivers in four languages. `model` decides what they offer, and each template prints that.

mod calls;
mod doc;
mod model;
mod spelling;

use askama::Template;

use super::File;
use crate::Design;
use crate::design::Kernel;
use crate::design::c_macros::{self, Macros};
use calls::{Action, Call};
use doc::Doc;
use model::{Kind, Model};

#[derive(Template)]
#[template(path = "drivers/c/offsets.h", escape = "none")]
struct TopHeader<'a> {
    model: &'a Model,
    name: &'a str,
    upper: &'a str,
    kernels: &'a [Kernel],
    macros: Vec<Macros>,
    calls: &'a [Call],
}

#[derive(Template)]
#[template(path = "drivers/c/kernel.h", escape = "none")]
struct KernelHeader<'a> {
    model: &'a Model,
    name: &'a str,
    upper: &'a str,
    kernel: &'a Kernel,
    doc: Doc,
    prefix: String,
    macros: Vec<Macros>,
    calls: &'a [Call],
}

#[derive(Template)]
#[template(path = "drivers/rust/driver.rs", escape = "none")]
struct Rust<'a> {
    model: &'a Model,
}

#[derive(Template)]
#[template(path = "drivers/python/driver.py", escape = "none")]
struct Python<'a> {
    model: &'a Model,
}

#[derive(Template)]
#[template(path = "drivers/tcl/driver.tcl", escape = "none")]
struct Tcl<'a> {
    model: &'a Model,
    name: &'a str,
}

pub fn files(design: &Design) -> Vec<File> {
    let (model, name) = (&Model::new(design), design.name());
    let mut files = headers(design, model);
    files.extend([
        File::new(format!("host/{name}.rs"), &Rust { model }),
        File::new(format!("host/{name}.py"), &Python { model }),
        File::new(format!("host/{name}.tcl"), &Tcl { model, name }),
    ]);
    files
}

fn headers(design: &Design, model: &Model) -> Vec<File> {
    let (name, upper) = (design.name(), &design.name.to_uppercase());
    let header = |(kernel, calls): (_, _)| KernelHeader {
        model,
        name,
        upper,
        kernel,
        doc: Doc::new(format!("Kernel `{}` of `{name}`.", kernel.name), &kernel.description),
        prefix: c_macros::prefix(kernel),
        macros: c_macros::of_kernel(design, kernel).collect(),
        calls,
    };
    let (kernels, macros) = (&design.kernels, c_macros::of_shared_block(design));
    let top = TopHeader { model, name, upper, kernels, macros, calls: &model.shared_calls };
    let top = File::new("include/register_map_offsets.h".into(), &top);
    let headers = kernels.iter().zip(model.kernel_calls.iter().map(Vec::as_slice)).map(header);
    let file = |header: KernelHeader<'_>| {
        File::new(format!("include/{}", header_path(header.kernel)), &header)
    };
    [top].into_iter().chain(headers.map(file)).collect()
}

impl TopHeader<'_> {
    /// Each kernel that has a block, with its base.
    fn blocks(&self) -> impl Iterator<Item = (&Kernel, u64)> {
        self.kernels.iter().filter_map(|kernel| Some((kernel, kernel.block?.base)))
    }
}

/// From the top header.
fn header_path(kernel: &Kernel) -> String {
    format!("kernel_headers/{}_register_map.h", kernel.name)
}
