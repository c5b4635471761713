//! Tests on the bytes of short strings, sixteen at a time.
//!
//! Nothing here stops early within a block, which lets the compiler use SIMD. The tests that are
//! passed in should use `&` and `|` for the same reason.

type Block = [u8; 16];

#[inline(always)]
pub fn all_bytes(text: &str, passes: impl Fn(u8) -> bool) -> bool {
    let all = |block: &Block| block.iter().fold(true, |all, &byte| all & passes(byte));
    let bytes = text.as_bytes();
    bytes.is_empty() || bytes.as_chunks().0.iter().all(all) && all(&last_block(bytes))
}

/// Whether any byte and the one before it pass.
#[inline(always)]
pub fn has_pair(text: &str, passes: impl Fn(u8, u8) -> bool) -> bool {
    has_pair_apart(text, 1, passes)
}

/// Whether any byte and the one at `distance` before it pass.
#[inline(always)]
pub fn has_pair_apart(text: &str, distance: usize, passes: impl Fn(u8, u8) -> bool) -> bool {
    let any = |(befores, bytes): (&Block, &Block)| {
        (0..16).fold(false, |any, at| any | passes(befores[at], bytes[at]))
    };
    let Some(bytes @ [_, ..]) = text.as_bytes().get(distance..) else { return false };
    let befores = &text.as_bytes()[..bytes.len()];
    befores.as_chunks().0.iter().zip(bytes.as_chunks().0).any(any)
        || any((&last_block(befores), &last_block(bytes)))
}

/// The last sixteen bytes or, if there are fewer, all of them with some repeated. There must be one.
#[inline(always)]
fn last_block(bytes: &[u8]) -> Block {
    let (low, high) = if let Some(last) = bytes.last_chunk() {
        return *last;
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        (u64::from_le_bytes(*first), u64::from_le_bytes(*last))
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let both = u64::from(u32::from_le_bytes(*first)) << 32 | u64::from(u32::from_le_bytes(*last));
        (both, both)
    } else {
        let few = u32::from_le_bytes([bytes[0], bytes[0], bytes[bytes.len() / 2], bytes[bytes.len() - 1]]);
        (u64::from(few) * 0x1_0000_0001, u64::from(few) * 0x1_0000_0001)
    };
    (u128::from(high) << 64 | u128::from(low)).to_le_bytes()
}

/// `a == b`, without the call to a bytewise `memcmp` that this costs in wasm.
#[inline]
pub fn same(a: &str, b: &str) -> bool {
    fn same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }
    let (a, b) = (a.as_bytes(), b.as_bytes());
    a.len() == b.len()
        && match a.len() {
            2..4 => same_ends::<2>(a, b),
            4..8 => same_ends::<4>(a, b),
            8..16 => same_ends::<8>(a, b),
            16..=32 => same_ends::<16>(a, b),
            _ => a == b,
        }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_odd_byte_is_seen_at_any_place_in_any_length() {
        for length in 0..50 {
            let plain = "a".repeat(length);
            assert!(all_bytes(&plain, |byte| byte == b'a'));
            assert!(!has_pair(&plain, |before, byte| before != byte));
            assert!(same(&plain, &plain.clone()));
            for at in 0..length {
                let odd = format!("{}b{}", &plain[..at], &plain[at + 1..]);
                assert!(!all_bytes(&odd, |byte| byte == b'a'));
                assert_eq!(has_pair(&odd, |before, byte| (before, byte) == (b'a', b'b')), at > 0);
                assert_eq!(has_pair(&odd, |before, byte| (before, byte) == (b'b', b'a')), at + 1 < length);
                assert!(!same(&plain, &odd));
            }
        }
    }
}
