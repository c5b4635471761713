//! Rust compares strings by calling `memcmp`, and the one that it links for wasm takes a byte at a time. Paths share
//! long beginnings, so that was the dearest function of a check and of an install.

#![allow(unsafe_code, reason = "a C function can only be replaced by its name, and takes pointers")]

use std::slice::from_raw_parts;

/// # Safety
///
/// `length` bytes must be readable at both addresses.
#[unsafe(no_mangle)]
unsafe extern "C" fn memcmp(a: *const u8, b: *const u8, length: usize) -> i32 {
    // SAFETY: that is the contract of `memcmp`, and Rust calls it only with the addresses of slices.
    let (mut a, mut b) = unsafe { (from_raw_parts(a, length), from_raw_parts(b, length)) };
    while let (Some((one, rest_of_a)), Some((other, rest_of_b))) =
        (a.split_first_chunk(), b.split_first_chunk())
        && u64::from_ne_bytes(*one) == u64::from_ne_bytes(*other)
    {
        (a, b) = (rest_of_a, rest_of_b);
    }
    a.iter().zip(b).find(|(a, b)| a != b).map_or(0, |(&a, &b)| i32::from(a) - i32::from(b))
}
