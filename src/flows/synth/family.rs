//! The FPGA families, and which of Yosys's cells count as what.

use super::Cells;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Family {
    /// Lattice iCE40
    Ice40,
    /// Intel Cyclone V
    CycloneV,
}

/// A column of a report.
pub struct Resource {
    pub key: &'static str,
    pub heading: &'static str,
    /// The name prefixes of the cell types that it counts.
    prefixes: &'static [&'static str],
}

pub const LUTS: Resource = Resource { key: "luts", heading: "LUTs", prefixes: &["SB_LUT4"] };
pub const FLIP_FLOPS: Resource =
    Resource { key: "flip_flops", heading: "Flip-flops", prefixes: &["SB_DFF", "MISTRAL_FF"] };
pub const RAM_BLOCKS: Resource =
    Resource { key: "ram_blocks", heading: "RAM blocks", prefixes: &["SB_RAM"] };

const ICE40: &[Resource] = &[
    LUTS,
    FLIP_FLOPS,
    Resource { key: "carries", heading: "Carries", prefixes: &["SB_CARRY"] },
    RAM_BLOCKS,
];

const CYCLONE_V: &[Resource] = &[
    Resource { key: "aluts", heading: "ALUTs", prefixes: &["MISTRAL_ALUT", "MISTRAL_NOT"] },
    FLIP_FLOPS,
    Resource { key: "m10ks", heading: "M10Ks", prefixes: &["MISTRAL_M10K"] },
    // Yosys's cell is one bit wide, and an MLAB is 20.
    Resource { key: "mlab_cells", heading: "MLAB cells (32x1)", prefixes: &["MISTRAL_MLAB"] },
    Resource { key: "dsp_multipliers", heading: "DSP multipliers", prefixes: &["MISTRAL_MUL"] },
];

impl Resource {
    pub fn includes(&self, cell_type: &str) -> bool {
        self.prefixes.iter().any(|prefix| cell_type.starts_with(prefix))
    }

    pub fn count(&self, cells: &Cells) -> u64 {
        cells.iter().filter(|(cell_type, _)| self.includes(cell_type)).map(|(_, count)| count).sum()
    }
}

impl Family {
    pub const ALL: [Self; 2] = [Self::Ice40, Self::CycloneV];

    pub fn key(self) -> &'static str {
        match self {
            Self::Ice40 => "ice40",
            Self::CycloneV => "cyclone_v",
        }
    }

    /// The value of `--family`.
    pub(super) fn flag(self) -> String {
        self.key().replace('_', "-")
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Ice40 => "iCE40",
            Self::CycloneV => "Cyclone V",
        }
    }

    pub(super) fn yosys_command(self) -> &'static str {
        match self {
            Self::Ice40 => "synth_ice40",
            Self::CycloneV => "synth_intel_alm -family cyclonev -noiopad -noclkbuf",
        }
    }

    pub fn resources(self) -> &'static [Resource] {
        match self {
            Self::Ice40 => ICE40,
            Self::CycloneV => CYCLONE_V,
        }
    }

    /// The cells that no column counts, such as a user's black boxes.
    pub fn uncounted(self, cells: &Cells) -> Cells {
        let mut cells = cells.clone();
        cells.retain(|cell_type, _| !self.resources().iter().any(|it| it.includes(cell_type)));
        cells
    }
}
