//! A generated Verilog module. It is held open, so that a proof can add items before `endmodule`.

use std::fmt::Display;

use askama::Template;

use super::File;
use super::parts::Header;

#[derive(Clone, Debug)]
pub struct RtlModule {
    pub name: String,
    /// The text of its file, from the first line through the module's last item.
    pub body: String,
}

#[derive(Template)]
#[template(path = "parts/module_end.v", escape = "none")]
struct Closed<'a> {
    body: &'a str,
    extra_items: Option<&'a dyn Display>,
}

impl RtlModule {
    /// `template` extends `parts/module.v`.
    pub(super) fn new(header: &Header, template: &impl Template) -> Self {
        Self { name: header.name.clone(), body: template.to_string() }
    }

    /// The file that users get.
    pub fn file(&self) -> File {
        self.close(None)
    }

    /// The same file, with these items added at the end of the module.
    pub fn file_with(&self, items: &dyn Display) -> File {
        self.close(Some(items))
    }

    fn close(&self, extra_items: Option<&dyn Display>) -> File {
        File::new(format!("rtl/{}.v", self.name), &Closed { body: &self.body, extra_items })
    }
}
