//! A program with only this crate and a stored register map. `adder_ip.json` is never regenerated,
//! since a stored file must stay readable.

use std::convert::Infallible;

use cragen_host::{Bus, Driver, Error, RegisterMap, Wait};
use serde_json::{Value as Json, json};

const ADDER: &str = include_str!("adder_ip.json");
const LAYOUT_ID: u32 = 0x9a7c_56ab;

/// Plain memory in place of the registers.
#[derive(Debug)]
struct Memory([u8; 256]);

impl Memory {
    fn new(version: u8, layout_id: u32) -> Self {
        let mut bytes = [0; 256];
        bytes[2] = version;
        bytes[4..8].copy_from_slice(&layout_id.to_le_bytes());
        Self(bytes)
    }
}

impl Bus for Memory {
    type Error = Infallible;

    fn read(&mut self, address: u64, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.copy_from_slice(&self.0[address as usize..][..bytes.len()]);
        Ok(())
    }

    fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), Infallible> {
        self.0[address as usize..][..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }

    fn pause(&mut self, _: Wait) -> Result<(), Infallible> {
        panic!("memory never changes, so a wait would not end")
    }
}

fn refusal(text: &str) -> String {
    match RegisterMap::from_json(text) {
        Err(error @ Error::Map { .. }) => error.to_string(),
        other => panic!("{other:?}"),
    }
}

fn edited(edits: &[(&str, Json)]) -> String {
    let mut json: Json = serde_json::from_str(ADDER).unwrap();
    for (pointer, value) in edits {
        *json.pointer_mut(pointer).unwrap() = value.clone();
    }
    json.to_string()
}

#[test]
fn a_stored_map_launches_a_kernel() {
    let from_windows = format!("\u{feff}{}", ADDER.replace('\n', "\r\n"));
    let with_new_key = ADDER.replace("\"name\":", "\"later\": [1], \"name\":");
    for text in [ADDER, &from_windows, &with_new_key] {
        let map = RegisterMap::from_json(text).unwrap();
        assert_eq!((map.span(), map.layout_id()), (256, Some(LAYOUT_ID)));
        let mut driver = Driver::connect(Memory::new(5, LAYOUT_ID), map).unwrap();
        driver.launch("adder", &[("a", 1.into()), ("b", (-2).into())]).unwrap();
        let Memory(bytes) = driver.bus_mut();
        assert_eq!(
            (bytes[0x08], &bytes[0x80..0x88]),
            (1, &[1, 0, 0, 0, 0xfe, 0xff, 0xff, 0xff][..])
        );
        bytes[0x88..0x8c].fill(0xff);
        assert_eq!(driver.read_pipe("sum").unwrap(), (-1).into());
    }
}

#[test]
fn a_map_from_before_there_were_types_has_none_and_no_results() {
    let map = RegisterMap::from_json(ADDER).unwrap();
    assert_eq!(map.data_type("i32[2]").unwrap().bits(), 64);
    assert!(matches!(map.data_type("iq"), Err(Error::Unknown { .. })));
    let mut driver = Driver::connect(Memory::new(5, LAYOUT_ID), map).unwrap();
    assert!(matches!(driver.read_results("adder"), Err(Error::Refused { .. })));
}

#[test]
fn other_hardware_is_refused() {
    let connect = |memory| Driver::connect(memory, RegisterMap::from_json(ADDER).unwrap());
    assert!(matches!(connect(Memory::new(5, 7)), Err(Error::Layout { found: 7, .. })));
    assert!(matches!(connect(Memory::new(4, LAYOUT_ID)), Err(Error::Version { found: 4, .. })));
}

/// It is refused on matching hardware too, so that the first test of a program shows it.
#[test]
fn any_version_is_refused() {
    let map = RegisterMap::from_json(ADDER).unwrap().any_version();
    let error = Driver::connect(Memory::new(5, LAYOUT_ID), map).unwrap_err().to_string();
    assert!(error.contains("CSR version 5 only: remove `any_version`"), "{error}");
}

#[test]
fn another_file_gets_the_name_of_the_right_one() {
    let (cut_short, deep) = (&ADDER[..ADDER.len() / 2], "[".repeat(100_000));
    for text in ["", "name: adder_ip", "[]", r#"{"format": 1, "files": {}}"#, cut_short, &deep] {
        let message = refusal(text);
        assert!(message.contains("use `<name>.json` from the folder"), "{message}");
    }
}

#[test]
fn an_edit_is_refused_at_its_key() {
    let cases = [
        ("/format", json!(2), "`format` is `2`, which is not known; if a newer cragen"),
        ("/csr_version", json!(6), "`csr_version` is `6`, which is not known"),
        ("/csr_version", json!(4), "`kernels[0]` puts `finish_counter` at bytes 40..44"),
        ("/layout_id", json!(null), "must both be numbers, or both be `null`"),
        (
            "/layout_id",
            json!(1u64 << 32),
            "`layout_id` must be a whole number from 0 to 4294967295",
        ),
        ("/bus/bytes", json!(128), "`blocks[0]` takes bytes 0..256, but only 0..128 are free"),
        ("/bus/bytes", json!(300), "`bus.bytes` must be a power of two"),
        ("/board", json!({}), "`bus.bytes` must be 16384 on a board"),
        ("/blocks/0/bytes", json!(200), "`blocks[0]` is misaligned"),
        ("/blocks/0/registers/6/byte_address", json!(130), "only 132..256 are free"),
        ("/blocks/0/registers/6/name", json!("a"), "has the same kind and name"),
        ("/blocks/0/registers/7/byte_address", json!(140), "must be a multiple of 8"),
        ("/kernels/0/base", json!(256), "`kernels[0].base` is not the address"),
        ("/kernels/0/control", json!("autorun"), "belongs to no kernel, pipe or global"),
        ("/kernels/0/ndrange", json!(true), "needs a `work_size` register named `work_dim`"),
        ("/kernels/0/args/1/name", json!("a"), "`kernels[0].args[1]` repeats the name `a`"),
        (
            "/kernels/0/args/1/byte_address",
            json!(8),
            "`kernels[0].args[1].byte_address` must be 132",
        ),
        ("/kernels/0/args/1/type", json!("u32"), "the type `u32`, but `blocks` gives it `i32`"),
        (
            "/kernels/0/args/1/type",
            json!("u0"),
            "`kernels[0].args[1].type` is `u0`, which is not known",
        ),
        (
            "/pipes/0/to/byte_address",
            json!(-8),
            "`pipes[0].to.byte_address` must be a whole number",
        ),
        ("/pipes/0/to/flag_byte_address", json!(144), "needs a `pipe_ready` register"),
        ("/pipes", json!({}), "`pipes` must be a list"),
    ];
    for (pointer, value, expected) in cases {
        let message = refusal(&edited(&[(pointer, value)]));
        assert!(message.contains(expected), "{pointer}: {message}");
    }
    let message = refusal(&ADDER.replacen("\"layout_id\":", "\"id\":", 1));
    assert!(message.contains("`layout_id` is missing"), "{message}");
}

#[test]
fn edits_that_agree_cannot_move_a_register_past_the_bus() {
    let moved = ["/blocks/0/registers/7/byte_address", "/pipes/0/to/byte_address"];
    let message = refusal(&edited(&moved.map(|pointer| (pointer, json!(256)))));
    assert!(message.contains("takes bytes 256..260, but only 136..256 are free"), "{message}");
}
