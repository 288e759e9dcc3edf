//! The driver on a board that it knows only from the autodiscovery ROM.

use cragen::host::autodiscovery::Device;
use cragen::host::{Bus, Driver, Error, NdRange, Wait};
use cragen::sim::{Bench, Engine};
use cragen::{Design, Value};

use crate::project::{BUSES, Project};

/// One of the examples, as a board with these keys under `csr`.
fn board(example: &str, csr: &str) -> Bench {
    let project = Project::example(example);
    let spec = project.read(&format!("{example}.yaml"));
    let is_kept = |line: &&str| !line.starts_with("board:") && !line.starts_with("csr:");
    let body = Vec::from_iter(spec.split("\ntests:").next().unwrap().lines().filter(is_kept));
    let spec = format!("board: {{name: lab}}\ncsr: {{{csr}}}\n{}", body.join("\n"));
    Bench::new(&Design::parse(&spec, project.path("t.yaml")).unwrap(), Engine::Embedded).unwrap()
}

#[test]
fn a_kernel_and_its_pipes_are_driven_in_every_version_and_on_every_bus() -> Result<(), Error> {
    for (version, (bus, width)) in [3, 4, 5, 5].into_iter().zip(BUSES) {
        let mut bench =
            board("scale", &format!("version: {version}, bus: {bus}, data_width: {width}"));
        bench.memory("scale", "mem").unwrap().write(0x400, &[7, 0, 0, 0, 8, 0, 0, 0]);
        let mut driver = Driver::discover(bench)?;
        assert_eq!(driver.version(), Some(version));
        for (factor, total) in [(3, 45), (2, 90)] {
            driver.launch("scale", &[("buffer", 0x400.into()), ("words", 2.into())])?;
            driver.write_pipe("factor", factor)?;
            assert_eq!(driver.read_pipe("total")?, total.into());
            assert_eq!(driver.wait("scale")?, 1);
        }
    }
    Ok(())
}

#[test]
fn a_software_reset_ends_runs_empties_pipes_and_keeps_arguments() -> Result<(), Error> {
    let mut driver = Driver::discover(board("scale", ""))?;
    driver.bus_mut().memory("scale", "mem").unwrap().write(8, &[5]);
    driver.launch("scale", &[("buffer", 8.into()), ("words", 1.into())])?;
    driver.write_pipe("factor", 1)?;
    driver.launch("scale", &[])?;
    driver.bus_mut().idle(100).unwrap();

    driver.reset_board()?;
    assert_eq!((driver.wait("scale")?, driver.try_read_pipe("total")?), (0, None));
    driver.launch("scale", &[])?;
    driver.write_pipe("factor", 3)?;
    assert_eq!((driver.read_pipe("total")?, driver.wait("scale")?), (15.into(), 1));

    let plain = Design::load("specs/adder.yaml").unwrap();
    let bench = Bench::new(&plain, Engine::Embedded).unwrap();
    let refusal = Driver::connect(bench, plain.register_map())?.reset_board().unwrap_err();
    assert!(refusal.to_string().contains("only a design with `board`"));
    Ok(())
}

/// Notes the address of every access.
struct Logged<B>(B, Vec<u64>);

impl<B: Bus> Bus for Logged<B> {
    type Error = B::Error;

    fn read(&mut self, address: u64, bytes: &mut [u8]) -> Result<(), B::Error> {
        self.1.push(address);
        self.0.read(address, bytes)
    }

    fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), B::Error> {
        self.1.push(address);
        self.0.write(address, bytes)
    }

    fn pause(&mut self, wait: Wait) -> Result<(), B::Error> {
        self.0.pause(wait)
    }

    fn ports(&mut self) -> Option<&mut dyn cragen::host::Ports> {
        self.0.ports()
    }
}

#[test]
fn a_csr_that_the_string_says_is_absent_is_never_touched() -> Result<(), Error> {
    let mut bench = board("gcd", "");
    let device = Device::read(&mut bench)?;
    let ports = ["gcd_streaming_start", "gcd_streaming_done"].map(String::from);
    assert_eq!((device.has_csr, &device.kernels[0].streaming_ports), (false, &Some(ports)));
    assert_eq!(device.kernels[0].args[0].port.as_deref(), Some("gcd_arg_a"));

    let mut driver = Driver::discover(Logged(bench, Vec::new()))?;
    assert_eq!(driver.version(), None);
    driver.reset_board()?;
    driver.launch("gcd", &[("a", 12.into()), ("b", 18.into())])?;
    assert_eq!(driver.wait("gcd")?, 1);
    let Logged(_, addresses) = driver.into_bus();
    assert!(addresses.iter().all(|address| matches!(address, 0 | 0x30 | 0x2000..0x3000)));
    Ok(())
}

#[test]
fn types_work_sizes_and_globals_are_found_past_the_first_segment() -> Result<(), Error> {
    let filler: String = (0..60).map(|n| format!("  - {{name: g{n:060}, type: u8}}\n")).collect();
    let spec = format!(
        "name: t\nboard: {{name: lab}}\ncsr: {{readback: true}}\n\
         kernels: [{{name: k, base: 0x2340_0000, ndrange: true, args: [{{name: a, type: i12}}, {{name: f, type: f32}}]}}]\n\
         globals:\n  - {{name: fixed, type: u16, init: 7, host_access: read}}\n{filler}"
    );
    let mut bench = Bench::new(&Design::parse(&spec, "t.yaml").unwrap(), Engine::Embedded).unwrap();
    let word = |bench: &mut Bench, address| {
        let mut bytes = [0; 4];
        bench.read(address, &mut bytes).unwrap();
        u32::from_le_bytes(bytes)
    };
    assert_eq!(word(&mut bench, 0), 0xa0c0_0002);

    let mut driver = Driver::discover(bench)?;
    assert_eq!(driver.read_global("fixed")?, 7.into());
    assert!(matches!(driver.write_global("fixed", 1), Err(Error::Refused { .. })));
    assert!(matches!(driver.set_args("k", &[("a", 2048.into())]), Err(Error::Value { .. })));
    driver.set_ndrange("k", &NdRange::new(&[12], &[4]).unwrap())?;
    driver.set_args("k", &[("a", (-2).into()), ("f", Value::from(1.5f32))])?;
    let words = [0x20, 0x104c, 0x1080, 0x1082].map(|address| word(driver.bus_mut(), address));
    assert_eq!(words, [0x2340_0000, 3, 0x0ffe, 0x3fc0_0000]);
    Ok(())
}

/// A kernel interface that is only an array of bytes.
struct Fixed(Vec<u8>);

impl Fixed {
    fn new(id: u32, address: usize, text: &[u8]) -> Self {
        let mut bytes = vec![0; 0x4000];
        bytes[..4].copy_from_slice(&id.to_le_bytes());
        bytes[address..][..text.len()].copy_from_slice(text);
        Self(bytes)
    }
}

impl Bus for Fixed {
    type Error = &'static str;

    fn read(&mut self, address: u64, bytes: &mut [u8]) -> Result<(), Self::Error> {
        bytes.copy_from_slice(&self.0[address as usize..][..bytes.len()]);
        Ok(())
    }

    fn write(&mut self, _: u64, _: &[u8]) -> Result<(), Self::Error> {
        Ok(())
    }

    fn pause(&mut self, _: Wait) -> Result<(), Self::Error> {
        Err("time is up")
    }
}

#[test]
fn a_device_that_is_not_a_board_or_has_a_broken_rom_is_an_error() {
    let cases: [(u32, usize, &[u8], &str); 7] = [
        (0x0005_0000, 0x2000, b"", "the ID at address 0 is 0x00050000"),
        (0xffff_ffff, 0x2000, b"", "is the design loaded"),
        (0xa0c0_0001, 0x2000, b"", "malformed"),
        (0xa0c0_0001, 0x2000, &[0xff; 4096], "token 1"),
        (0xa0c0_0002, 0x1ff8, b"00000000", "its length as `00000000`"),
        (0xa0c0_0002, 0x1ff8, b"ffffffff", "its length as `ffffffff`"),
        (0xa0c0_0002, 0x1ff8, b"\xff\0 12345", "its length as `\\xff\\x00 12345`"),
    ];
    for (id, address, text, words) in cases {
        let Err(error @ Error::Discovery { .. }) = Driver::discover(Fixed::new(id, address, text))
        else {
            panic!("no error that says `{words}`")
        };
        let message = error.to_string();
        assert!(message.contains(words) && message.len() < 400, "{message}");
    }
}
