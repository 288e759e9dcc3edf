//! A bus to real hardware, through a memory-mapped file.

mod barrier;
mod uio;
mod window;

use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use rustix::fs::OFlags;

use super::{Bus, Wait};
use window::Window;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
/// A short run is over before the system would wake a thread that slept.
const POLLS_BEFORE_SLEEPING: u64 = 1000;
const SLEEP: Duration = Duration::from_micros(100);

/// The registers of a shell on a board, mapped from a PCI resource, a UIO device or `/dev/mem`.
///
/// Each access is cut into aligned loads or stores of up to 4 bytes, in rising order, and touches
/// no other byte. A memory barrier comes before each, and after a read. So a buffer that is written
/// before a launch, or read after a wait, stays on its side of it. Caches are not flushed: a
/// kernel's buffer must be coherent or uncached, and a `pointer` to it is its bus address.
#[derive(Debug)]
pub struct MappedBus {
    window: Window,
    /// The UIO device, if the bus has an interrupt.
    interrupt: Option<File>,
    timeout: Duration,
    waiting_since: Instant,
}

impl MappedBus {
    /// Maps the shell that starts `offset` bytes into the file, and spans `length` bytes. There is
    /// no interrupt, so a driver polls.
    ///
    /// # Errors
    ///
    /// The file cannot be opened or mapped or is too short, `offset` is not a multiple of 8, or
    /// `length` is 0.
    pub fn open(path: impl AsRef<Path>, offset: u64, length: u64) -> io::Result<Self> {
        Self::map(path.as_ref(), |file| Ok((Window::new(&file, offset, 0, length)?, None)))
    }

    /// Like [`open`](Self::open), for a shell that starts `offset` bytes into the first region of a
    /// UIO device, with `kernel_irqs` as that device's level interrupt.
    ///
    /// The device's driver must let a write unmask the interrupt, as `uio_pdrv_genirq` does.
    ///
    /// # Errors
    ///
    /// As for [`open`](Self::open), or the file is no UIO device.
    pub fn open_uio(path: impl AsRef<Path>, offset: u64, length: u64) -> io::Result<Self> {
        Self::map_uio(path.as_ref(), Path::new(uio::CHARACTER_DEVICES), offset, length)
    }

    /// Sets how long one wait for a kernel may last: 10 seconds at first.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.timeout = timeout;
    }

    /// Uses loads and stores of 8 bytes where they fit, so that a 64-bit shell moves a whole word
    /// at once. Not every bridge takes them.
    pub fn use_64_bit_accesses(&mut self) {
        self.window.widest_access = 8;
    }

    fn map(
        path: &Path,
        map: impl FnOnce(File) -> io::Result<(Window, Option<File>)>,
    ) -> io::Result<Self> {
        // Without this flag, a mapping of `/dev/mem` may be cached.
        let uncached = OFlags::SYNC.bits().cast_signed();
        let (window, interrupt) = (File::options()
            .read(true)
            .write(true)
            .custom_flags(uncached)
            .open(path))
        .and_then(map)
        .map_err(|error| {
            io::Error::new(error.kind(), format!("cannot map `{}`: {error}", path.display()))
        })?;
        Ok(Self { window, interrupt, timeout: DEFAULT_TIMEOUT, waiting_since: Instant::now() })
    }

    fn map_uio(path: &Path, sysfs: &Path, offset: u64, length: u64) -> io::Result<Self> {
        Self::map(path, |file| {
            let start = uio::region_start(&file, sysfs)?.saturating_add(offset);
            // UIO takes an offset into the file as the number of a region, so this maps from 0.
            Ok((Window::new(&file, 0, start, length)?, Some(file)))
        })
    }

    fn time_left(&mut self, wait: Wait) -> io::Result<Duration> {
        if wait.pauses == 0 {
            self.waiting_since = Instant::now();
        }
        let left = self.timeout.saturating_sub(self.waiting_since.elapsed());
        if left.is_zero() {
            return Err(io::Error::new(
                ErrorKind::TimedOut,
                format!("the wait passed its limit of {:?}", self.timeout),
            ));
        }
        Ok(left)
    }
}

/// A wait that passes its time limit ends with [`ErrorKind::TimedOut`].
impl Bus for MappedBus {
    type Error = io::Error;

    fn read(&mut self, address: u64, bytes: &mut [u8]) -> io::Result<()> {
        self.window.read(address, bytes)
    }

    fn write(&mut self, address: u64, bytes: &[u8]) -> io::Result<()> {
        self.window.write(address, bytes)
    }

    fn pause(&mut self, wait: Wait) -> io::Result<()> {
        let left = self.time_left(wait)?;
        if wait.pauses < POLLS_BEFORE_SLEEPING {
            thread::yield_now();
        } else {
            thread::sleep(SLEEP.min(left));
        }
        Ok(())
    }

    fn is_time_limit(&self, error: &io::Error) -> bool {
        error.kind() == ErrorKind::TimedOut
    }

    fn pause_for_interrupt(&mut self, wait: Wait) -> io::Result<()> {
        let left = self.time_left(wait)?;
        match &self.interrupt {
            Some(device) => uio::sleep_until_interrupt(device, left),
            None => self.pause(wait),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// An ordinary file has the device number 0:0.
    #[test]
    fn a_uio_region_starts_where_sysfs_says_in_its_page() {
        let folder = tempfile::tempdir().unwrap();
        let (device, region) = (folder.path().join("uio0"), folder.path().join("0:0/maps/map0"));
        fs::write(&device, [0; 0x1000]).unwrap();
        fs::create_dir_all(&region).unwrap();
        fs::write(region.join("offset"), "0x100\n").unwrap();
        MappedBus::map_uio(&device, folder.path(), 0x200, 0x100).unwrap().write(8, &[1]).unwrap();
        assert_eq!(fs::read(&device).unwrap().iter().position(|&byte| byte == 1), Some(0x308));
    }
}
