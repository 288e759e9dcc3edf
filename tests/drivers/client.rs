//! Drives core.yaml. The clients in the other languages make the same calls.

#[path = "out/host/core.rs"]
mod core;
mod link;

use crate::core::{Bus, DialArgs, DirectArgs, Error, FedArgs, MixArgs, NdRange, TapArgs};

type Driver = core::Driver<Link>;
type Outcome = Result<(), Error<String>>;

const BIAS: i64 = 0x0102_0304_0506_0708;

/// The link, with failures that can be turned on.
struct Link {
    is_gone: bool,
    fails_writes: bool,
    most_polls: u32,
}

impl Bus for Link {
    type Error = String;

    fn read32(&mut self, address: u32) -> Result<u32, String> {
        if self.is_gone { Ok(u32::MAX) } else { link::read32(address).map_err(|e| e.to_string()) }
    }

    fn write32(&mut self, address: u32, value: u32) -> Result<(), String> {
        if self.fails_writes {
            return Err("the write failed".into());
        }
        link::write32(address, value).map_err(|e| e.to_string())
    }

    fn keep_waiting(&mut self, polls: u32) -> bool {
        polls < self.most_polls
    }
}

fn connect() -> Result<Driver, Error<String>> {
    Driver::connect(Link { is_gone: false, fails_writes: false, most_polls: 60 })
}

fn step(name: &str) {
    println!("step {name}");
}

fn mix_args(factor: i16) -> MixArgs {
    let mut args = MixArgs {
        flag: true,
        type_: factor,
        bias: BIAS as u64,
        self_: -1.5,
        class: -2,
        ratio: 0.1,
        buffer: 0xfedc_ba98_7654_3210,
        ..MixArgs::default()
    };
    (args.wide[0], args.wide[25]) = (0x55, 0xfc);
    args
}

fn finish_run(driver: &mut Driver, word: i64, factor: i16) -> Outcome {
    driver.write_pipe_words(word)?;
    assert_eq!(driver.read_pipe_sums()?, word * i64::from(factor) + BIAS);
    Ok(())
}

fn launches(driver: &mut Driver) -> Outcome {
    step("out_of_range");
    let mut too_wide = mix_args(-3);
    too_wide.wide[25] = 0x04;
    assert_eq!(driver.launch_mix(&mix_args(4096)), Err(Error::Value("type")));
    assert_eq!(driver.launch_mix(&mix_args(-4097)), Err(Error::Value("type")));
    assert_eq!(driver.launch_mix(&too_wide), Err(Error::Value("wide")));
    assert_eq!(driver.write_pipe_level(1 << 40), Err(Error::Value("level")));

    for (name, factor) in [("first launch", -3), ("same launch", -3), ("changed launch", 4095)] {
        step(name);
        driver.launch_mix(&mix_args(factor))?;
        step("run");
        assert_eq!(driver.read_args_mix()?, mix_args(factor));
        finish_run(driver, -(1 << 32), factor)?;
        assert_eq!(driver.wait_mix()?, 1);
    }

    step("queue");
    let mut queued = 0;
    while driver.launch_mix(&mix_args(queued + 1)) != Err(Error::Timeout("mix")) {
        queued += 1;
    }
    assert_eq!(driver.wait_mix(), Err(Error::Timeout("mix")));
    for run in 1..=queued {
        finish_run(driver, 10, run)?;
    }
    assert_eq!(driver.wait_mix()?, queued as u64);
    assert_eq!(driver.wait_mix()?, 0);
    step(&format!("{queued} queued"));
    Ok(())
}

fn pipes(driver: &mut Driver) -> Outcome {
    step("tries");
    assert_eq!(driver.try_read_pipe_sums()?, None);
    assert!(driver.try_write_pipe_words(7)?);
    assert!(!driver.try_write_pipe_words(8)?);
    step("blocked");
    assert_eq!(driver.read_pipe_sums(), Err(Error::Timeout("sums")));
    assert_eq!(driver.write_pipe_words(8), Err(Error::Timeout("words")));
    driver.set_args_mix(&mix_args(2))?;
    driver.start_mix()?;
    assert_eq!(driver.wait_mix()?, 1);
    assert_eq!(driver.try_read_pipe_sums()?, Some(14 + BIAS));

    step("no control");
    driver.set_args_tap(&TapArgs { step: 5 })?;
    driver.set_args_fed(&FedArgs { count: 0xbeef })?;
    driver.write_pipe_level(0x12_ffff_ffff)?;
    step("latest");
    assert_eq!(driver.read_args_fed()?.count, 0xbeef);
    assert_eq!(driver.read_pipe_raised()?, 0x13_0000_0004);
    step("every word");
    for phase in [1, 2] {
        driver.set_args_dial(&DialArgs { phase })?;
    }
    Ok(())
}

fn unbuffered_runs(driver: &mut Driver) -> Outcome {
    let mut set_range = |global_size, local_size, global_offset| {
        driver.set_ndrange_direct(&NdRange { global_size, local_size, global_offset })
    };
    step("range");
    assert_eq!(set_range(&[12], &[5], &[]), Err(Error::Value("global_size")));
    assert_eq!(set_range(&[1 << 16; 2], &[1 << 16; 2], &[]), Err(Error::Value("work_group_size")));
    set_range(&[12, 10], &[4, 2], &[0x70, 0x90])?;
    step("far range");
    if set_range(&[12, 10], &[4, 2], &[0x70, 0x1_0000_0090]).is_err() {
        step("too far");
    }
    step("many runs");
    for cycles in 20..25 {
        driver.launch_direct(&DirectArgs { cycles })?;
    }
    assert_eq!(driver.wait_direct()?, 5);
    assert_eq!(driver.read_pipe_spent()?, 110);
    Ok(())
}

fn shared_registers(driver: &mut Driver) -> Outcome {
    step("globals");
    assert_eq!(driver.read_global_trim()?, -2);
    assert_eq!(driver.read_global_gain()?, 1.5);
    driver.write_global_trim(-1024)?;
    driver.write_global_gain(f32::NEG_INFINITY)?;
    assert_eq!(driver.read_global_trim()?, -1024);
    assert_eq!(driver.read_global_gain()?, f32::NEG_INFINITY);
    step("table");
    let table = std::array::from_fn(|index| (index % 251) as u8);
    driver.write_global_table(table)?;
    step("table again");
    assert_eq!(driver.read_global_table()?, table);
    Ok(())
}

fn failures(driver: &mut Driver) -> Outcome {
    step("failures");
    driver.bus_mut().is_gone = true;
    assert_eq!(driver.wait_mix(), Err(Error::Version(0xffff)));
    assert_eq!(driver.read_pipe_sums(), Err(Error::Flag("sums")));
    driver.bus_mut().is_gone = false;
    driver.bus_mut().fails_writes = true;
    assert!(matches!(driver.set_args_tap(&TapArgs { step: 6 }), Err(Error::Bus(_))));
    driver.bus_mut().fails_writes = false;
    step("retry");
    driver.set_args_tap(&TapArgs { step: 5 })?;

    step("reconnect");
    driver.launch_direct(&DirectArgs { cycles: 4 })?;
    while driver.read_pipe_spent()? != 114 {}
    let mut later = core::Driver::connect(driver.bus_mut())?;
    later.launch_direct(&DirectArgs { cycles: 5 })?;
    assert_eq!(later.wait_direct()?, 2);
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    step("connect");
    let mut driver = match connect() {
        Err(Error::Version(_)) => {
            step("wrong version");
            return Ok(());
        }
        Err(Error::Layout(_)) => {
            step("wrong layout");
            return Ok(());
        }
        connected => connected?,
    };
    for part in [launches, pipes, unbuffered_runs, shared_registers, failures] {
        part(&mut driver)?;
    }

    step("last");
    let mut driver = Driver::connect(driver.into_bus())?;
    #[cfg(board)]
    {
        driver.launch_mix(&mix_args(-3))?;
        driver.launch_direct(&DirectArgs { cycles: 1 })?;
        driver.launch_direct(&DirectArgs { cycles: 1 })?;
        driver.reset()?;
        assert_eq!(driver.wait_direct()?, 0);
        assert_eq!(driver.wait_mix()?, 0);
        assert_eq!(driver.read_global_trim()?, -2);
        assert_eq!(driver.read_args_mix()?, mix_args(-3));
    }
    #[cfg(not(board))]
    {
        driver.write_pipe_mailbox(false)?;
        assert!(!driver.read_pipe_mailbox()?);
    }
    driver.bus_mut().most_polls = 0;
    assert_eq!(driver.read_pipe_sums(), Err(Error::Timeout("sums")));
    Ok(())
}
