//! Interned strings.

use super::arena::Arena;
use super::size;
use crate::vm::value::{Tag, Value};
use hashbrown::HashTable;
use xxhash_rust::xxh3::xxh3_64;

/// A string's payload is its index above this many bits of its hash, so a table finds a key's
/// home without looking at the string, and the order of `pairs` depends on the text alone.
const HASH_BITS: u32 = 13;

#[derive(Clone, Copy)]
struct Header {
    start: u32,
    length: u32,
    hash: u32,
    /// The slot of the global that it names, or `u32::MAX`.
    slot: u32,
}

impl Header {
    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.length) as usize
    }

    fn value(self, index: u32) -> Value {
        Value::new(Tag::Text, index << HASH_BITS | self.hash >> (32 - HASH_BITS))
    }
}

#[derive(Clone)]
pub struct Strings {
    headers: Arena<Header>,
    bytes: Vec<u8>,
    by_hash: HashTable<u32>,
}

pub fn index_of(value: Value) -> u32 {
    value.payload() >> HASH_BITS
}

fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Strings {
    /// The first 256 strings are the single characters, which are never collected.
    pub fn new() -> Strings {
        let mut headers = Arena::default();
        for byte in 0..=255u8 {
            let hash = xxh3_64(&[byte]) as u32;
            headers.add(Header { start: byte.into(), length: 1, hash, slot: u32::MAX });
        }
        Strings { headers, bytes: (0..=255).collect(), by_hash: HashTable::new() }
    }

    pub fn bytes_held(&self) -> usize {
        size_of_val(self.headers.all()) + self.bytes.len() + self.by_hash.allocation_size()
    }

    /// Also tells whether the string is new.
    #[inline]
    pub fn intern(&mut self, text: &[u8]) -> (Value, bool) {
        match *text {
            [byte] => (self.headers[byte.into()].value(byte.into()), false),
            _ => self.intern_by_hash(text),
        }
    }

    fn intern_by_hash(&mut self, text: &[u8]) -> (Value, bool) {
        let Strings { headers, bytes, by_hash } = self;
        let hash = xxh3_64(text) as u32;
        let same =
            |&index: &u32| headers[index].hash == hash && bytes[headers[index].range()] == *text;
        if let Some(&index) = by_hash.find(spread(hash), same) {
            return (headers[index].value(index), false);
        }
        let header =
            Header { start: bytes.len() as u32, length: text.len() as u32, hash, slot: u32::MAX };
        bytes.extend_from_slice(text);
        let index = headers.add(header);
        by_hash.insert_unique(spread(hash), index, |&index| spread(headers[index].hash));
        (header.value(index), true)
    }

    #[inline]
    pub fn bytes(&self, value: Value) -> &[u8] {
        &self.bytes[self.headers[index_of(value)].range()]
    }

    /// Out of range for the slots if the string names no global.
    #[inline(always)]
    pub fn slot(&self, value: Value) -> usize {
        self.headers[index_of(value)].slot as usize
    }

    pub fn set_slot(&mut self, value: Value, slot: u32) {
        self.headers[index_of(value)].slot = slot;
    }

    pub fn unmarked(&self) -> Vec<bool> {
        let mut marks = self.headers.unmarked();
        marks[..256].fill(true);
        marks
    }

    /// Frees the unmarked strings and returns the size of the rest.
    pub fn sweep(&mut self, marks: &[bool]) -> usize {
        self.by_hash.retain(|&mut index| marks[index as usize]);
        let mut kept = Vec::with_capacity(self.bytes.capacity());
        self.headers.sweep(marks, |header, marked| {
            if marked {
                let start = kept.len() as u32;
                kept.extend_from_slice(&self.bytes[header.range()]);
                header.start = start;
            }
        });
        self.bytes = kept;
        self.bytes.len() + self.by_hash.len() * size::STRING
    }
}
