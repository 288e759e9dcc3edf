//! The library driver with types, results, `init`, gaps and `errors`, from a spec and from its JSON.

use cragen::host::{Bus, DataType, Driver, Error, NdRange, RegisterMap, Wait};
use cragen::sim::{Bench, Engine};
use cragen::{Design, Value};

use crate::project::{BUSES, Project, repository};

const CONFIG: &str =
    "0xed1800000000000000000000000000000000000000000000000553f0000007ff88007ff80004e809";

fn spec(csr: &str) -> String {
    std::fs::read_to_string(repository().join("tests/drivers/typed.yaml"))
        .unwrap()
        .replace("version: 5", csr)
}

fn design(spec: &str) -> Design {
    Design::parse(spec, repository().join("tests/drivers/t.yaml")).unwrap()
}

fn json(spec: &str) -> String {
    Project::new()
        .write("t.yaml", spec.replace("sources: [typed.v]", ""))
        .run("map --json t.yaml")
        .exits(0)
        .text
}

fn config(ty: &DataType) -> Result<Value, Error> {
    let iq = ty.part("taps[0]")?;
    ty.pack(&[
        ("gain", ty.part("gain")?.parse("-1.5")?),
        ("mode", ty.part("mode")?.parse("run")?),
        ("enable", true.into()),
        ("taps[0]", iq.pack_in_order([1, -2])?),
        ("taps[1].x", (-4096).into()),
        ("taps[1].y", 4095.into()),
        ("ratio", 0.5.into()),
        ("big", format!("-0x7{}ab", "f".repeat(47)).parse().unwrap()),
        ("grid[0]", ty.part("grid[0]")?.pack_in_order([1, 2])?),
        ("grid[1]", 0b111_011.into()),
    ])
}

#[test]
fn a_struct_goes_in_and_comes_back_in_every_version_and_on_every_bus() -> Result<(), Error> {
    for (version, (bus, width)) in [3, 4, 5, 5].into_iter().zip(BUSES) {
        let spec = spec(&format!("version: {version}, bus: {bus}, data_width: {width}"));
        let (design, map) = (design(&spec), RegisterMap::from_json(&json(&spec))?);
        let ty = map.data_type("config")?;
        assert_eq!(
            (config(&ty)?, &ty),
            (CONFIG.parse().unwrap(), &design.register_map().data_type("config")?)
        );
        let mut driver = Driver::connect(Bench::new(&design, Engine::Embedded).unwrap(), map)?;
        assert_eq!(driver.read_result("echo", "scale")?, 0.into());
        driver.set_ndrange("echo", &NdRange::new(&[8], &[4]).unwrap())?;

        // The others keep their `init`, and the read waits for the run.
        driver.launch("echo", &[("cfg", config(&ty)?)])?;
        let results = driver.read_results("echo")?;
        let expected = [("last_y", 4095), ("next", 6), ("scale", 384)];
        assert_eq!(results[1..], expected.map(|(name, value)| (name.into(), value.into())));
        assert_eq!(ty.get(&results[0].1, "taps[1].x")?, (-4096).into());

        driver.launch("echo", &[("state", 0.into())])?;
        driver.launch("echo", &[("state", 1.into())])?;
        // The second launch waited for the first, whose result is in its register.
        let (mut next, address) = ([0], [0xe8, 0x100, 0x108][version - 3]);
        driver.bus_mut().read(address, &mut next).unwrap();
        assert_eq!((next, driver.wait("echo")?), ([1], 3));

        driver.set_args("dial", &[("high", 0x01_0203_0405u64.into()), ("low", 7.into())])?;
        assert_eq!(driver.read_arg("dial", "low")?, 7.into());
        driver.write_pipe("pairs", 3)?;
        assert_eq!(driver.read_pipe("pairs")?, 3.into());
    }
    Ok(())
}

#[test]
fn a_type_reads_and_writes_its_parts_and_names_each_mistake() -> Result<(), Error> {
    let map = design(&spec("version: 5")).register_map();
    let (ty, pair) = (map.data_type("config")?, map.data_type("iq[2]")?);
    let taps = ty.get(&config(&ty)?, "taps")?;
    assert_eq!(pair.format(&taps)?, "[{x: 1, y: -2}, {x: -4096, y: 4095}]");
    assert_eq!(
        (pair.get(&taps, "[0].y")?, pair.bits(), pair.paths()),
        ((-2).into(), 58, vec!["[0]".into(), "[1]".into()])
    );
    assert_eq!(ty.part("gain")?.fraction_bits(), Some(8));
    assert_eq!(
        [5, 6].map(|raw| ty.part("mode").unwrap().format(&raw.into()).unwrap()),
        ["hold", "6"]
    );

    let (iq, zero) = (map.data_type("iq")?, Value::from(0));
    let mistakes = [
        (iq.pack(&[("x", 1.into())]), "`y` of `iq` is missing"),
        (iq.pack(&[("x", 1.into()), ("x", 1.into())]), "`x` of `iq` is given twice"),
        (iq.pack(&[("x", 4096.into())]), "bad value for `x`: `4096` does not fit `i13`"),
        (iq.pack_in_order([1]), "`iq` has 2 parts, and 1 were given"),
        (ty.get(&zero, "tapz[0]"), "did you mean `taps`?"),
        (ty.get(&zero, "taps[2]"), "no part of `iq[2]` named `[2]`"),
        (ty.get(&zero, "é.[é"), "no part of `config` named `é`"),
        (ty.part("mode")?.parse("walk"), "`walk` is not a value of enum `mode`"),
        (map.data_type("iq[0]").map(|_| 0.into()), "there is no type `iq[0]`"),
    ];
    for (outcome, words) in mistakes {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    Ok(())
}

#[test]
fn a_damaged_type_in_the_json_is_refused_at_its_key() {
    let json: serde_json::Value = serde_json::from_str(&json(&spec("version: 5"))).unwrap();
    let cases = [
        ("/types/3/fields/1/offset", 12.into(), "`types[3].fields[1]` overlaps another field"),
        ("/types/3/fields/1/offset", 17.into(), "or lies outside its struct"),
        ("/types/3/fields/0/type", "config".into(), "`types[3].fields[0].type` is `config`"),
        ("/types/3/fields/0/type", "u8[1025]".into(), "is `u8[1025]`, which is not known"),
        ("/types/3/fields/0/type", "i12".into(), "`types[3].fields[0].bits` must be 12"),
        ("/types/0/values/2/value", "8".into(), "`types[0].values[2].value` `8` does not fit"),
        ("/types/2/type", "f32".into(), "`types[2].type` must be an integer type"),
        ("/kernels/0/args/1/offset", 3.into(), "`kernels[0].args[1].byte_address` must be 131"),
        ("/kernels/0/results", serde_json::json!([]), "belongs to no kernel, pipe or global"),
    ];
    for (pointer, value, words) in cases {
        let mut edited = json.clone();
        *edited.pointer_mut(pointer).unwrap() = value;
        let message = RegisterMap::from_json(&edited.to_string()).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

/// Cuts each write as a processor does, into aligned stores. The bench fails one that is all gap.
struct Stores(Bench);

impl Bus for Stores {
    type Error = <Bench as Bus>::Error;

    fn read(&mut self, address: u64, bytes: &mut [u8]) -> Result<(), Self::Error> {
        self.0.read(address, bytes)
    }

    fn write(&mut self, mut address: u64, mut bytes: &[u8]) -> Result<(), Self::Error> {
        while let Some(fits) = bytes.len().checked_ilog2() {
            let (part, rest) = bytes.split_at(1 << (address | 4).trailing_zeros().min(fits));
            self.0.write(address, part)?;
            (address, bytes) = (address + part.len() as u64, rest);
        }
        Ok(())
    }

    fn pause(&mut self, wait: Wait) -> Result<(), Self::Error> {
        self.0.pause(wait)
    }
}

#[test]
fn no_store_lands_on_a_gap_beside_an_argument_that_was_never_set() -> Result<(), Error> {
    let design = design(
        "{name: t, csr: {errors: true, readback: true}, kernels: [{name: k, control: autorun,
          args: [{name: b, type: u8, offset: 3, init: 9}, {name: a, type: u8, offset: 0, init: 8}]}]}",
    );
    for (set, kept, init) in [("a", "b", 9), ("b", "a", 8)] {
        let bus = Stores(Bench::new(&design, Engine::Embedded).unwrap());
        let mut driver = Driver::connect(bus, design.register_map())?;
        driver.set_args("k", &[(set, 1.into())])?;
        assert_eq!(
            (driver.read_arg("k", set)?, driver.read_arg("k", kept)?),
            (1.into(), init.into())
        );
    }
    Ok(())
}

#[test]
fn a_board_is_discovered_with_the_bits_and_signs_of_its_types() -> Result<(), Error> {
    let mut spec = spec("version: 5").replace(", errors: true", "") + "board: {name: b}\n";
    for offset in [", offset: 0x21", ", offset: 2}", ", offset: 0x10"] {
        spec = spec.replace(offset, if offset.ends_with('}') { "}" } else { "" });
    }
    let design = design(&spec);
    let mut driver = Driver::discover(Bench::new(&design, Engine::Embedded).unwrap())?;
    assert!(matches!(driver.set_args("echo", &[("scale", 2048.into())]), Err(Error::Value { .. })));
    for state in [0, 1] {
        let args =
            [("cfg", CONFIG.parse().unwrap()), ("scale", (-2).into()), ("state", state.into())];
        driver.launch("echo", &args)?;
    }
    assert_eq!(driver.wait("echo")?, 2);
    assert!(matches!(driver.read_results("echo"), Err(Error::Refused { .. })));

    let mut driver = Driver::connect(driver.into_bus(), design.register_map())?;
    let read = ["last_y", "next", "scale"].map(|name| driver.read_result("echo", name).unwrap());
    assert_eq!(read, [4095.into(), 2.into(), (-2).into()]);
    driver.reset_board()?;
    assert_eq!(driver.read_result("echo", "last_y")?, 0.into());
    Ok(())
}
