//! The autodiscovery strings that the runtime was given, intact and corrupted.

use cragen::host::Error;
use cragen::host::autodiscovery::Device;

use super::Trace;
use crate::project::files_in;

fn all_traces() -> impl Iterator<Item = (String, Trace)> {
    files_in("tests/traces", "trace").into_iter().map(|path| {
        let name = path.file_stem().unwrap().to_str().unwrap();
        (name.into(), Trace::named(name))
    })
}

/// A line for each kernel, pipe and global.
fn summary(device: &Device) -> String {
    let kernels = device.kernels.iter().map(|kernel| {
        let args = kernel.args.iter().map(|arg| {
            let kind =
                arg.port.as_deref().unwrap_or(if arg.is_buffer { "buffer" } else { "value" });
            format!("{kind}:{}", arg.bytes)
        });
        format!(
            "  kernel {}({}) at {:#x}, depth {}, ndrange {}, ports {:?}\n",
            kernel.name,
            Vec::from_iter(args).join(" "),
            kernel.base,
            kernel.fast_launch_depth,
            kernel.is_ndrange,
            kernel.streaming_ports
        )
    });
    let pipes = device.pipes.iter().map(|pipe| format!("  {pipe:x?}\n"));
    let globals = device.globals.iter().map(|global| format!("  {global:x?}\n"));
    let head = format!("{}, {} bytes, csr {}\n", device.board, device.memory_bytes, device.has_csr);
    [head].into_iter().chain(kernels).chain(pipes).chain(globals).collect()
}

#[test]
fn the_string_of_every_trace_is_read() {
    let all = all_traces().map(|(name, trace)| format!("{name}: {}", summary(&trace.device())));
    insta::assert_snapshot!(String::from_iter(all));
}

#[track_caller]
fn error_for(text: &str) -> String {
    match text.parse::<Device>() {
        Err(error @ Error::Discovery { .. }) => error.to_string(),
        other => panic!("`{text}` gave {other:?}"),
    }
}

#[test]
fn a_string_that_is_cut_short_or_has_lost_or_gained_a_token_is_an_error() {
    for (_, trace) in all_traces() {
        let tokens = Vec::from_iter(trace.header("autodiscovery").split(' '));
        for at in 0..tokens.len() {
            let (before, after) = tokens.split_at(at);
            error_for(&before.join(" "));
            error_for(&[before, &after[1..]].concat().join(" "));
            error_for(&[before, &["0"], after].concat().join(" "));
        }
    }
}

/// The runtime takes some of these for a board with no kernels.
#[test]
fn no_wrong_token_panics_or_hides_a_kernel() {
    let junk = ["0", "1", "-1", "x", "é", "\0", "4294967296", "18446744073709551615", "1e99"];
    for (_, trace) in all_traces() {
        let tokens = Vec::from_iter(trace.header("autodiscovery").split(' '));
        let kernels = trace.device().kernels.len();
        for (at, token) in tokens.iter().enumerate() {
            // Any count that could end a section somewhere in the string.
            let near = 0..token.parse::<u64>().map_or(0, |_| tokens.len());
            for wrong in junk.map(String::from).into_iter().chain(near.map(|n| n.to_string())) {
                let text = [&tokens[..at], &[&wrong], &tokens[at + 1..]].concat().join(" ");
                if let Ok(device) = text.parse::<Device>() {
                    assert_eq!(device.kernels.len(), kernels, "{text}");
                    assert_eq!(device.register_map().span(), 0x4000);
                }
            }
        }
    }
}

#[test]
fn an_error_names_its_token() {
    let trace = Trace::named("e2e_csr_pipes");
    let cases = [
        ("23 60", "24 60", "token 1, `24`, cannot be the version of the format"),
        (" 4288 ", " 0x10c0 ", "`0x10c0`, cannot be a pipe's address in decimal"),
        (" 1 26 k ", " 0 26 k ", "`26`, follows the last kernel"),
        (" 1 26 k ", " 2 26 k ", "too soon for the length of a section"),
        (" 0 1 4 10 to_dev", " 0 0 4 10 to_dev", "there is no CSR, but `k` needs one"),
        ("simboard 0", "simboard\t0", "malformed"),
    ];
    for (right, wrong, words) in cases {
        let message = error_for(&trace.header("autodiscovery").replacen(right, wrong, 1));
        assert!(message.contains(words), "{message}");
    }
    assert!(error_for(&"23 ".repeat(3 << 20)).contains("limit of 8 MiB"));
}
