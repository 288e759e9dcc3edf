//! Avalon-ST and AXI4-Stream.

mod beats;
mod checker;
mod pipe_ends;
mod port;
mod random_beats;
mod sink;
mod source;

pub use beats::{Beat, BeatQueue, Framing};
pub use checker::{Seen, StreamChecker};
pub use pipe_ends::end_wire;
pub use port::StreamPort;
pub use random_beats::RandomBeats;
pub use sink::StreamSink;
pub use source::StreamSource;
