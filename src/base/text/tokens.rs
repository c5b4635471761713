//! The one estimate of what a text costs a model.

const BYTES_PER_TOKEN: usize = 4;

pub fn estimate(bytes: usize) -> usize {
    bytes.div_ceil(BYTES_PER_TOKEN)
}
