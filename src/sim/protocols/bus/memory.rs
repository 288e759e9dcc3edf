//! A memory behind an Avalon-MM host port.

use std::collections::{HashMap, VecDeque};
use std::ops::RangeInclusive;

use super::port::BusPort;
use crate::engine::words::words_of;
use crate::sim::harness::Attachment;
use crate::sim::protocols::avalon_mm::{AvalonMm, Burst};
use crate::sim::protocols::transaction::OKAY;
use crate::sim::random::DEFAULT_RATE;
use crate::sim::wire::require_inputs;
use crate::sim::word_queue::WordQueue;
use crate::sim::{Circuit, Error, Random};

/// Avalon-MM's widest word, so that no word spans two pages.
const PAGE_BYTES: usize = 128;
/// With this many words of read data outstanding, further commands are stalled.
const MAX_PENDING_WORDS: usize = 64;

/// An Avalon-MM agent that stores what is written, with random wait states and read latency.
///
/// The address counts bytes, and must be aligned to a word. Every byte starts as 0, and a reset
/// keeps them all. It takes bursts and overlapping reads, and a read sees each write accepted
/// before it. On a port with `response` or `writeresponsevalid`, every answer is OKAY.
#[derive(Clone, Debug)]
pub struct Memory {
    bus: AvalonMm,
    pages: HashMap<u64, [u8; PAGE_BYTES]>,
    rate: f64,
    read_latency: RangeInclusive<u64>,
    /// The latency of a read that is accepted in this cycle.
    next_latency: u64,
    open_write: Option<Burst>,
    /// The outstanding words of read data.
    pending: WordQueue,
    due: VecDeque<Answer>,
    cycle: u64,
}

/// A word of read data, or the response to a write.
#[derive(Clone, Copy, Debug)]
struct Answer {
    is_write: bool,
    /// The first cycle in which it may be given.
    cycle: u64,
}

impl Memory {
    /// A memory that is ready in three cycles out of four, with a read latency of 1 to 8.
    ///
    /// # Errors
    ///
    /// The port is not an Avalon-MM host whose words are 1, 2, 4 and so on up to 128 bytes.
    pub fn new(port: &BusPort) -> Result<Self, Error> {
        let fits_pages = |bus: &&AvalonMm| (PAGE_BYTES as u64).is_multiple_of(bus.word_bytes());
        let Some(bus) = port.as_avalon_mm().filter(fits_pages) else {
            let reason = "a memory needs Avalon-MM, with words of a power of two bytes up to 128";
            return Err(Error::Misuse(reason.into()));
        };
        require_inputs("memory", bus.agent_wires())?;
        Ok(Self {
            bus: bus.clone(),
            pages: HashMap::new(),
            rate: DEFAULT_RATE,
            read_latency: 1..=8,
            next_latency: 1,
            open_write: None,
            pending: WordQueue::new(bus.readdata.bits()),
            due: VecDeque::new(),
            cycle: 0,
        })
    }

    /// Sets the chance, from 0 to 1, of taking a command in a cycle, and of returning read data
    /// that is due.
    pub fn set_rate(&mut self, rate: f64) {
        self.rate = rate;
    }

    /// Sets the cycles from a read until its first word is due. Avalon-MM allows no fewer than 1.
    pub fn set_read_latency(&mut self, cycles: RangeInclusive<u32>) {
        let least = u64::from(*cycles.start()).max(1);
        self.read_latency = least..=least.max((*cycles.end()).into());
    }

    /// Puts bytes into the memory, taking no time.
    pub fn write(&mut self, address: u64, bytes: &[u8]) {
        for (offset, &byte) in (0..).zip(bytes) {
            let (page, index) = place(address.wrapping_add(offset));
            self.pages.entry(page).or_insert([0; PAGE_BYTES])[index] = byte;
        }
    }

    /// Fills `bytes` from the memory, taking no time.
    pub fn read(&self, address: u64, bytes: &mut [u8]) {
        for (offset, byte) in (0..).zip(bytes) {
            let (page, index) = place(address.wrapping_add(offset));
            *byte = self.pages.get(&page).map_or(0, |page| page[index]);
        }
    }

    pub(in crate::sim) fn erase(&mut self) {
        self.pages.clear();
    }

    /// Whether the host has begun a write burst and not finished it.
    pub(in crate::sim) fn is_in_burst(&self) -> bool {
        self.open_write.is_some()
    }

    fn check_address(&self, Burst { address, words, .. }: Burst) -> Result<(), String> {
        let (label, word_bytes) = (&self.bus.address.label, self.bus.word_bytes());
        if !address.is_multiple_of(word_bytes) {
            return Err(format!(
                "{label} is {address:#x}, which is not aligned: the address counts bytes, and a word has {word_bytes}"
            ));
        }
        let end = u128::from(address) + u128::from(words) * u128::from(word_bytes);
        if end > 1 << self.bus.address.port.bits().min(u64::BITS) {
            return Err(format!(
                "a burst of {words} words from {label} = {address:#x} runs past the last address"
            ));
        }
        Ok(())
    }

    fn store(&mut self, address: u64, circuit: &Circuit) -> Result<(), String> {
        let lanes = self.bus.byteenable.words(circuit)?;
        let is_enabled = |lane: usize| {
            lanes.is_none_or(|lanes| {
                lanes.get(lane / 64).is_some_and(|bits| bits >> (lane % 64) & 1 == 1)
            })
        };
        let bytes = self.bus.written(circuit)?.flat_map(u64::to_le_bytes);
        let (page, first) = place(address);
        let page = self.pages.entry(page).or_insert([0; PAGE_BYTES]);
        for (lane, byte) in bytes.take(self.bus.word_bytes() as usize).enumerate() {
            if is_enabled(lane) {
                page[first + lane] = byte;
            }
        }
        Ok(())
    }

    fn fetch(&mut self, burst: Burst) {
        let word_bytes = self.bus.word_bytes();
        for Burst { address, .. } in
            std::iter::successors(Some(burst), |burst| burst.rest(word_bytes))
        {
            let (page, first) = place(address);
            let page = self.pages.get(&page).unwrap_or(&[0; PAGE_BYTES]);
            self.pending.push(words_of(&page[first..first + word_bytes as usize]));
            self.due.push_back(Answer { is_write: false, cycle: self.cycle + self.next_latency });
        }
    }
}

fn place(address: u64) -> (u64, usize) {
    (address / PAGE_BYTES as u64, address as usize % PAGE_BYTES)
}

impl Attachment for Memory {
    fn reset(&mut self, circuit: &mut Circuit) {
        self.open_write = None;
        self.pending.clear();
        self.due.clear();
        self.bus.waitrequest.set(circuit, true);
        self.bus.readdatavalid.set(circuit, false);
        self.bus.writeresponsevalid.set(circuit, false);
        self.bus.response.set(circuit, OKAY);
    }

    /// `readdata` is random while it is not valid.
    fn drive(&mut self, circuit: &mut Circuit, random: &mut Random) {
        self.cycle += 1;
        self.next_latency = random.range(self.read_latency.clone());
        let is_full = self.due.len() >= MAX_PENDING_WORDS;
        self.bus.waitrequest.set(circuit, !random.chance(self.rate) || is_full);
        let due = self.due.pop_front_if(|due| due.cycle <= self.cycle && random.chance(self.rate));
        let answers = due.is_some_and(|due| !due.is_write);
        self.bus.writeresponsevalid.set(circuit, due.is_some_and(|due| due.is_write));
        self.bus.readdatavalid.set(circuit, answers);
        match self.pending.front().filter(|_| answers) {
            Some(words) => self.bus.readdata.set_words(circuit, words),
            None => self.bus.readdata.set_words(circuit, random.noise()),
        }
        if answers {
            self.pending.pop();
        }
    }

    fn sample(&mut self, circuit: &Circuit) -> Result<(), String> {
        let Some(burst) = self.bus.offer(self.open_write, circuit)? else { return Ok(()) };
        self.bus.check_length(burst)?;
        self.check_address(burst)?;
        if self.bus.waitrequest.is_high(circuit)? {
            return Ok(());
        }
        if burst.is_write {
            self.open_write = burst.rest(self.bus.word_bytes());
            if self.open_write.is_none() && self.bus.writeresponsevalid.exists() {
                let cycle = self.cycle + self.next_latency;
                self.due.push_back(Answer { is_write: true, cycle });
            }
            return self.store(burst.address, circuit);
        }
        self.fetch(burst);
        Ok(())
    }
}
