//! The files of the library's modules.

use askama::Template;

use super::RtlModule;
use super::parts::Header;
use crate::Design;
use crate::design::library::Module;

/// Gives each module its template, and what its file says of it.
macro_rules! modules {
    ($($module:ident, $path:literal, $about:literal;)*) => {
        pub fn module(design: &Design, module: Module) -> RtlModule {
            match module {
                $(Module::$module => {
                    #[derive(Template)]
                    #[template(path = $path, escape = "none")]
                    struct Text<'a> {
                        header: &'a Header,
                        #[allow(dead_code, reason = "most modules are the same on a board")]
                        has_software_reset: bool,
                    }
                    let header = &Header::new(design, module.name(design), $about);
                    RtlModule::new(header, &Text { header, has_software_reset: design.board.is_some() })
                })*
            }
        }
    };
}

modules! {
    Control, "rtl/control.v",
        "Starts one kernel and counts its finishes. One start may wait behind a run, and more merge into it.";
    Mirror, "rtl/mirror.v",
        "A copy in RAM of what the host writes to the arguments, so that reading them back needs no multiplexer.";
    Streaming, "rtl/streaming.v",
        "Starts one kernel from its outside ports, a run at a time. Its done shows there a cycle later.";
    Pipelined, "rtl/pipelined.v",
        "Starts a cluster from its outside ports, a run every cycle. Each done shows there a cycle after its item leaves.";
    Iterations, "rtl/iterations.v",
        "Turns a start into a number of items for a cluster, and raises done once the last has left.";
    StallFree, "rtl/stall_free.v",
        "Follows the items in a cluster that never stalls. One enters only if the exit FIFO will have room for it.";
    StallEnable, "rtl/stall_enable.v",
        "Follows the items in a cluster that back-pressure stalls as a whole.";
    Fork, "rtl/fork.v",
        "Offers one item's results to several pipes, and lets the item go once each has taken its part.";
    Stage, "rtl/stage.v",
        "Holds one beat still and passes one a cycle, one cycle after it enters.";
    Skid, "rtl/skid.v",
        "Holds two beats and passes one a cycle, one cycle after it enters. No input reaches an output within a cycle.";
    Fifo, "rtl/fifo.v",
        "Holds 2**ADDRESS_BITS beats and passes one a cycle, two cycles after it enters. Every output is a register.";
    StSink, "rtl/st_sink.v",
        "The handshake of an Avalon-ST sink with a ready latency of 1 or more, in front of a FIFO.";
    StSource, "rtl/st_source.v",
        "The handshake of an Avalon-ST source with a ready latency of 1 or more.";
    PacketStart, "rtl/packet_start.v",
        "Marks the first beat of each packet, which AXI4-Stream does not.";
    KeepToEmpty, "rtl/keep_to_empty.v",
        "Counts the bytes that the last beat of an AXI4-Stream packet leaves out.";
    Repack, "rtl/repack.v",
        "Removes the null bytes of an AXI4-Stream. It takes a beat a cycle while a packet has none before its end, and otherwise a byte a cycle or better.";
    Malformed, "rtl/malformed.v",
        "The sticky flag of an AXI4-Stream that must be packed. It rises in the cycle after a beat that is not.";
    Overflow, "rtl/overflow.v",
        "The sticky flag of a stream that enters with no ready. It rises in the cycle after a beat is dropped.";
    Underflow, "rtl/underflow.v",
        "The sticky flag of a stream that leaves with no valid. It rises in the cycle after a beat is missed.";
    SinkGuard, "rtl/sink_guard.v",
        "Drops the rest of an entering packet after a software reset, which its source does not see.";
    SourceGuard, "rtl/source_guard.v",
        "Keeps a leaving stream legal over a software reset: a stalled AXI beat stays, and an open packet is closed.";
    MemoryGuard, "rtl/memory_guard.v",
        "Keeps a memory port legal over a software reset: a stalled command stays, a write burst is finished with no byte enabled, and read data that is still owed is discarded. The kernel's next command waits for that.";
}
