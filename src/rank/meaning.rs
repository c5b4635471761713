//! How like a request each entry is, by vectors that the host has made.

use std::ops::Range;

use crate::base::Misuse;

/// Some models find any two texts alike. How alike they find these and the entries is what counts as no likeness.
pub const BYSTANDERS: &str = "\
    The tide was low and the gulls stood on the sand\n\
    My aunt collects porcelain owls\n\
    It snowed in the valley on Tuesday night\n";
const HIGHEST_BASELINE: f32 = 0.9;

pub struct Meaning {
    dimensions: usize,
    /// Of length 1, one after the other: those of the bystanders, and then of each entry's passages.
    vectors: Vec<f32>,
    /// Where the passages of each entry lie in those.
    entries: Vec<Range<usize>>,
    baseline: f32,
}

impl Meaning {
    pub fn new(texts: &str, mut vectors: Vec<f32>) -> Result<Self, Misuse> {
        let counts: Vec<usize> = texts.split("\n\n").map(|group| group.lines().count()).collect();
        let total: usize = counts.iter().sum();
        let dimensions = (vectors.len() / total).max(1);
        normalise_each(&mut vectors, dimensions, total)?;
        let (bystanders, passages) = vectors.split_at(counts[0] * dimensions);
        let pairs =
            bystanders.chunks(dimensions).flat_map(|a| passages.chunks(dimensions).map(|b| dot(a, b)));
        let baseline = pairs.sum::<f32>() / (counts[0] * (total - counts[0])).max(1) as f32;
        let mut end = bystanders.len();
        let place = |count: &usize| {
            end += count * dimensions;
            end - count * dimensions..end
        };
        let entries = counts[1..].iter().map(place).collect();
        Ok(Self { dimensions, vectors, entries, baseline: baseline.clamp(0.0, HIGHEST_BASELINE) })
    }

    /// For each entry, that of its nearest passage, from 0 to 1.
    pub fn likeness(&self, mut request: Vec<f32>) -> Result<Vec<f32>, Misuse> {
        normalise_each(&mut request, self.dimensions, 1)?;
        let of_entry = |place: &Range<usize>| {
            let passages = self.vectors[place.clone()].chunks(self.dimensions);
            let nearest = passages.map(|passage| dot(passage, &request)).fold(self.baseline, f32::max);
            (nearest - self.baseline) / (1.0 - self.baseline)
        };
        Ok(self.entries.iter().map(of_entry).collect())
    }
}

fn normalise_each(vectors: &mut [f32], dimensions: usize, count: usize) -> Result<(), Misuse> {
    if vectors.len() != dimensions * count || !vectors.iter().all(|number| number.is_finite()) {
        return Err(Misuse(
            "Each text needs one vector of finite numbers, and all must have one length".into(),
        ));
    }
    for vector in vectors.chunks_mut(dimensions) {
        let length = dot(vector, vector).sqrt().max(f32::MIN_POSITIVE);
        vector.iter_mut().for_each(|number| *number /= length);
    }
    Ok(())
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
