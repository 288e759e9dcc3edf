#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    cragen::testing::fuzzing::autodiscovery(input);
});
