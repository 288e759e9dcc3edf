//! The kernel of `checksum.yaml` in rust_hdl: Fletcher's two running sums, modulo 256, over a packet.
//!
//! `cargo run --example checksum` writes its Verilog to `checksum.v`, which the spec names as its source.

use cragen::sim::rust_hdl_core::prelude::*;
use rust_hdl_widgets::prelude::{DFF, dff_setup};

const VERILOG: &str = "specs/checksum.v";

#[derive(LogicBlock, Default)]
struct Checksum {
    clock: Signal<In, Clock>,
    resetn: Signal<In, Bit>,
    start: Signal<In, Bit>,
    done: Signal<Out, Bit>,

    bytes_data: Signal<In, Bits<8>>,
    bytes_valid: Signal<In, Bit>,
    bytes_ready: Signal<Out, Bit>,
    bytes_startofpacket: Signal<In, Bit>,
    bytes_endofpacket: Signal<In, Bit>,

    sums_data: Signal<Out, Bits<16>>,
    sums_valid: Signal<Out, Bit>,
    sums_ready: Signal<In, Bit>,

    is_reading: DFF<Bit>,
    is_writing: DFF<Bit>,
    low: DFF<Bits<8>>,
    high: DFF<Bits<8>>,
}

cragen::rust_kernel!(Checksum {
    clock,
    resetn,
    start,
    done,
    bytes_data,
    bytes_valid,
    bytes_ready,
    bytes_startofpacket,
    bytes_endofpacket,
    sums_data,
    sums_valid,
    sums_ready,
});

impl Logic for Checksum {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, is_reading, is_writing, low, high);

        self.bytes_ready.next = self.is_reading.q.val();
        self.sums_valid.next = self.is_writing.q.val();
        self.sums_data.next =
            (bit_cast::<16, 8>(self.high.q.val()) << 8) | bit_cast::<16, 8>(self.low.q.val());
        self.done.next = self.is_writing.q.val() & self.sums_ready.val();

        if self.start.val() {
            self.is_reading.d.next = true;
            self.low.d.next = 0.into();
            self.high.d.next = 0.into();
        }
        if self.is_reading.q.val() & self.bytes_valid.val() {
            self.low.d.next = self.low.q.val() + self.bytes_data.val();
            self.high.d.next = self.high.q.val() + self.low.q.val() + self.bytes_data.val();
            self.is_reading.d.next = !self.bytes_endofpacket.val();
            self.is_writing.d.next = self.bytes_endofpacket.val();
        }
        if !self.resetn.val() | (self.is_writing.q.val() & self.sums_ready.val()) {
            self.is_reading.d.next = false;
            self.is_writing.d.next = false;
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    std::fs::write(VERILOG, cragen::sim::verilog_of(Checksum::default(), "checksum")?)?;
    println!("wrote {VERILOG}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use cragen::Design;
    use cragen::host::Driver;
    use cragen::sim::{Bench, Engine, Error, verilog_of};

    use super::{Checksum, VERILOG};

    fn bench_with_the_block(design: &Design) -> Result<Bench, Error> {
        Bench::with_rust_kernels(
            design,
            Engine::Embedded,
            [("checksum", Box::new(Checksum::default()) as _)],
        )
    }

    #[test]
    fn the_block_passes_the_tests_of_the_spec() -> Result<(), Error> {
        let design = Design::load("specs/checksum.yaml")?;
        let notes = bench_with_the_block(&design)?.run_tests(1)?;
        assert!(notes.is_empty(), "{notes:?}");
        Ok(())
    }

    #[test]
    fn the_block_and_its_verilog_give_the_same_sums_in_the_same_cycles() -> Result<(), Error> {
        let design = Design::load("specs/checksum.yaml")?;
        let sums = |bench: Bench| -> Result<Vec<_>, Error> {
            let mut driver = Driver::connect(bench, design.register_map())?;
            let sum = |length: u8| {
                driver.bus_mut().send("bytes", (0..length).map(|byte| byte.wrapping_mul(37)))?;
                driver.launch("checksum", &[])?;
                Ok((driver.read_pipe("sums")?, driver.bus().cycle()))
            };
            (1..20).map(sum).collect()
        };
        let of_block = sums(bench_with_the_block(&design)?)?;
        assert_eq!(of_block[2].0, 0x946f.into());
        assert_eq!(of_block, sums(Bench::new(&design, Engine::Embedded)?)?);
        Ok(())
    }

    #[test]
    fn the_committed_verilog_is_current() -> Result<(), Error> {
        assert_eq!(std::fs::read_to_string(VERILOG)?, verilog_of(Checksum::default(), "checksum")?);
        Ok(())
    }
}
