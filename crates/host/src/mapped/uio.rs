//! What is particular to a Linux UIO device: where its registers start, and its interrupt.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{fstat, major, minor};
use rustix::io::Errno;

/// Where sysfs lists them by number.
pub const CHARACTER_DEVICES: &str = "/sys/dev/char";

/// A mapping starts at a page, and the first region this many bytes later. Only a UIO device has
/// the answer, so this also keeps the write that unmasks the interrupt away from any other file.
pub fn region_start(device: &File, sysfs: &Path) -> io::Result<u64> {
    let number = fstat(device)?.st_rdev;
    let path = sysfs.join(format!("{}:{}/maps/map0/offset", major(number), minor(number)));
    let start = fs::read_to_string(&path).and_then(|text| {
        u64::from_str_radix(text.trim().trim_start_matches("0x"), 16).map_err(io::Error::other)
    });
    start.map_err(|error| {
        io::Error::new(
            ErrorKind::InvalidInput,
            format!("it is no UIO device with a region: `{}`: {error}", path.display()),
        )
    })
}

/// Linux masks the interrupt each time that it fires. A write of 1 unmasks it, and a read takes the
/// count of firings.
///
/// This also returns after `limit`, or on a signal. The caller looks at the registers either way.
pub fn sleep_until_interrupt(mut device: &File, limit: Duration) -> io::Result<()> {
    device.write_all(&1u32.to_ne_bytes()).map_err(|error| {
        io::Error::new(
            error.kind(),
            format!("cannot unmask the UIO interrupt, so wait by polling: {error}"),
        )
    })?;
    // A limit too long to express is as good as none.
    let limit = Timespec::try_from(limit).ok();
    match poll(&mut [PollFd::new(&device, PollFlags::IN)], limit.as_ref()) {
        Ok(0) | Err(Errno::INTR) => Ok(()),
        Ok(_) => device.read_exact(&mut [0; 4]),
        Err(error) => Err(error.into()),
    }
}

#[cfg(test)]
mod tests {
    use std::os::fd::OwnedFd;
    use std::os::unix::net::UnixStream;
    use std::thread;

    use super::*;

    /// One end of a socket pair stands in for the device, and the other for the kernel.
    fn device() -> (File, UnixStream) {
        let (ours, kernel) = UnixStream::pair().unwrap();
        (OwnedFd::from(ours).into(), kernel)
    }

    #[test]
    fn each_sleep_unmasks_the_interrupt_and_takes_one_firing() {
        let (device, mut kernel) = device();
        let kernel = thread::spawn(move || {
            for count in 1..=3u32 {
                let mut written = [0; 4];
                kernel.read_exact(&mut written).unwrap();
                assert_eq!(u32::from_ne_bytes(written), 1);
                kernel.write_all(&count.to_ne_bytes()).unwrap();
            }
        });
        (0..3).for_each(|_| sleep_until_interrupt(&device, Duration::MAX).unwrap());
        kernel.join().unwrap();
        assert_eq!((&device).read(&mut [0; 4]).unwrap(), 0, "a firing was left unread");
    }

    #[test]
    fn a_sleep_with_no_interrupt_ends_at_its_limit() {
        let (device, mut kernel) = device();
        sleep_until_interrupt(&device, Duration::from_millis(1)).unwrap();
        drop(device);
        assert_eq!(kernel.read_to_end(&mut Vec::new()).unwrap(), 4);
    }
}
