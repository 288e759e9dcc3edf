//! A simulator on its own thread.
//!
//! rust_hdl's `Simulation` moves its circuit between threads, but Verilator's runtime keeps a
//! model's context in a thread-local. So the simulator stays on one thread, and only port values
//! are sent.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use super::error::Error;
use super::signals::Values;
use super::simulator::{Compiled, Simulator};

/// Dropping it closes the channel, which ends the thread.
pub struct Threaded {
    requests: Sender<Values>,
    replies: Receiver<(Values, Result<(), String>)>,
}

const GONE: &str = "the engine's thread has ended";

impl Threaded {
    pub(crate) fn start(compiled: &Compiled) -> Result<Self, Error> {
        let (requests, inbox) = mpsc::channel::<Values>();
        let (outbox, replies) = mpsc::channel();
        let (report_start, started) = mpsc::channel();
        let start = compiled.start.clone();
        thread::Builder::new().name("cragen engine".into()).spawn(move || {
            let mut simulator = match start() {
                Ok(simulator) => simulator,
                Err(error) => return report_start.send(Err(error)).ok(),
            };
            report_start.send(Ok(())).ok()?;
            inbox.into_iter().try_for_each(|mut values| {
                let outcome = simulator.settle(&mut values);
                outbox.send((values, outcome)).ok()
            })
        })?;
        started.recv().map_err(|_| Error::Build(GONE.into()))??;
        Ok(Self { requests, replies })
    }
}

impl Simulator for Threaded {
    fn settle(&mut self, values: &mut Values) -> Result<(), String> {
        self.requests.send(values.clone()).map_err(|_| GONE)?;
        let (settled, outcome) = self.replies.recv().map_err(|_| GONE)?;
        *values = settled;
        outcome
    }
}
