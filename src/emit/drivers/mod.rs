//! Host drivers in four languages. `model` decides what they offer, and each template prints that.

mod c_header;
mod calls;
mod doc;
mod items;
mod model;
mod spelling;
mod types;

use askama::Template;

use super::File;
use crate::Design;
use crate::design::Kernel;
use crate::design::c_macros::{self, Macros};
use crate::design::regmap::{Block, Regmap};
use calls::Action;
use doc::Doc;
use model::Model;
use spelling::UNNAMED;
use types::Form;

#[derive(Template)]
#[template(path = "drivers/c/driver.h", escape = "none")]
struct C<'a> {
    model: &'a Model,
    name: &'a str,
    upper: &'a str,
    macros: Vec<Macros>,
}

#[derive(Template)]
#[template(path = "drivers/c/offsets.h", escape = "none")]
struct TopHeader<'a> {
    model: &'a Model,
    name: &'a str,
    upper: &'a str,
    /// The name of its file.
    driver: &'a str,
    kernels: &'a [Kernel],
    regmap: &'a Regmap,
}

#[derive(Template)]
#[template(path = "drivers/c/kernel.h", escape = "none")]
struct KernelHeader<'a> {
    model: &'a Model,
    upper: &'a str,
    block: Option<&'a Block>,
    doc: Doc,
    prefix: String,
    macros: Vec<Macros>,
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
    let (driver, kernels) = (&c_header::file_name(name), &design.kernels);
    let macros = c_macros::of_shared_block(design);
    let mut files = vec![
        File::new(format!("include/{driver}"), &C { model, name, upper, macros }),
        File::new(
            format!("include/{}.h", c_header::INTELS),
            &TopHeader { model, name, upper, driver, kernels, regmap: &design.regmap },
        ),
    ];
    files.extend(kernels.iter().map(|kernel| {
        let header = KernelHeader {
            model,
            upper,
            block: design.regmap.kernel_block(kernel.index),
            doc: Doc::new(format!("Kernel `{}` of `{name}`.", kernel.name), &kernel.description),
            prefix: c_macros::prefix(kernel),
            macros: c_macros::of_kernel(design, kernel).collect(),
        };
        File::new(format!("include/{}", header_path(kernel)), &header)
    }));
    files
}

impl TopHeader<'_> {
    /// Each kernel that has a block, with its base.
    fn blocks(&self) -> impl Iterator<Item = (&Kernel, u64)> {
        self.kernels
            .iter()
            .filter_map(|kernel| Some((kernel, self.regmap.kernel_block(kernel.index)?.base)))
    }
}

/// Relative to the top header.
fn header_path(kernel: &Kernel) -> String {
    format!("kernel_headers/{}_register_map.h", kernel.name)
}
