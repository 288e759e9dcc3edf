//! A spinner or progress bar on the terminal. A separate thread draws it, so the work only has to
//! update its counters.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressStyle};

/// Shorter work shows nothing.
const DELAY: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);

/// The bar on the screen.
static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// How far a simulation has come.
#[derive(Clone, Copy)]
pub struct Gauge<'a> {
    pub done: &'a AtomicU64,
    /// It may be an estimate.
    pub total: u64,
    pub cycles: &'a AtomicU64,
}

/// Shows a spinner during work of unknown length, such as a build.
pub fn spinner<T>(label: &str, work: impl FnOnce() -> T) -> T {
    show_during(label, None, work)
}

pub fn bar<T>(label: &str, gauge: Gauge<'_>, work: impl FnOnce() -> T) -> T {
    show_during(label, Some(gauge), work)
}

/// Prints with the bar out of the way.
pub fn hidden<T>(print: impl FnOnce() -> T) -> T {
    match &*shown() {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

/// Takes the bar away, even if its work never ends.
pub fn clear() {
    shown().take().inspect(|bar| bar.finish_and_clear());
}

fn shown() -> MutexGuard<'static, Option<ProgressBar>> {
    SHOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn show_during<T>(label: &str, gauge: Option<Gauge<'_>>, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    thread::scope(|scope| {
        let (_working, ended) = mpsc::channel::<()>();
        let draw = move || {
            let still_working_after =
                |time| ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            if still_working_after(DELAY) {
                *shown() = Some(new_bar(gauge.is_some()));
                while still_working_after(REFRESH) {
                    shown().iter().for_each(|bar| refresh(bar, label, gauge));
                }
                clear();
            }
        };
        // If no thread can be started, the work runs without a bar.
        let _ = thread::Builder::new().spawn_scoped(scope, draw);
        work()
    })
}

fn new_bar(has_gauge: bool) -> ProgressBar {
    let template = match has_gauge {
        true => "{spinner} {elapsed:>3} [{bar:20}] {wide_msg}",
        false => "{spinner} {elapsed:>3} {wide_msg}",
    };
    let style = ProgressStyle::with_template(template).expect("both templates are well formed");
    let style = style.tick_chars(r"-\|/ ").progress_chars("=> ");
    ProgressBar::no_length().with_style(style).with_elapsed(DELAY)
}

fn refresh(bar: &ProgressBar, label: &str, gauge: Option<Gauge<'_>>) {
    match gauge {
        Some(Gauge { done, total, cycles }) => {
            let [done, cycles] = [done, cycles].map(|counter| counter.load(Ordering::Relaxed));
            bar.update(|state| {
                // Work that outruns its estimate never looks finished.
                state.set_len(total.max(done + 1));
                state.set_pos(done);
            });
            bar.set_message(format!("{label}, {} cycles", HumanCount(cycles)));
        }
        None => {
            bar.set_message(label.to_owned());
            bar.tick();
        }
    }
}
