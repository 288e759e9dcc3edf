use super::{Argument, Device, Kernel, Pipe};

/// Fields have been added at the ends of sections over the years.
#[test]
fn a_string_from_an_older_or_a_newer_compiler_is_read() {
    let older =
        "23 6 hash b ? 0 0 0 1 31 k 64 128 0 0 0 1 1 1 0 1 6 0 0 4 1 0 0 0 0 0 0 1 1 1 3 1 1 1 0 0";
    let newer = "23 15 hash b 0 0 0 0 0 0 0 1 0 0 0 new 7 1 36 k 64 128 0 0 0 1 1 1 0 1 8 0 0 4 1 0 0 0 new 0 0 0 0 1 1 1 3 1 1 1 0 0 0 0 new";
    let device: Device = older.parse().unwrap();
    assert!(device.has_csr);
    assert_eq!((device.kernels[0].base, device.kernels[0].args[0].bytes), (64, 4));
    assert_eq!(newer.parse::<Device>().unwrap(), device);
}

fn scale() -> Device {
    let kernels = vec![Kernel::new("scale", vec![Argument::new("gain", "u32".into(), 4)])];
    Device { hash: "hash".into(), has_csr: true, kernels, ..Device::new("board", 1 << 20) }
}

#[test]
fn the_span_covers_a_pipe_past_the_usual_interface() {
    let mut device = scale();
    assert_eq!(device.register_map().span(), 0x4000);
    for (has_flag, span) in [(false, 0x8008), (true, 0x8010)] {
        let (name, address) = ("far".into(), Some(0x8000));
        device.pipes =
            vec![Pipe { name, is_from_host: true, bytes: 4, depth: 1, address, has_flag }];
        assert_eq!(device.to_text().parse::<Device>().unwrap().register_map().span(), span);
    }
}

#[test]
fn arguments_past_the_last_register_are_refused() {
    let mut device = scale();
    (device.kernels[0].base, device.kernels[0].args[0].bytes) = (0x3fff_ff00, 0x1000);
    let error = device.to_text().parse::<Device>().unwrap_err().to_string();
    assert!(error.contains("kernel `scale` does not fit the registers"), "{error}");
}
