//! How like a plan each artifact is, by vectors that the host has made.

use super::words::telling;
use crate::base::Misuse;
use crate::base::text::unicode::lower_case;
use crate::sift::protocol::SiftRequest;

/// Some models find any two texts alike. How alike they find these and a catalog is what counts as no likeness.
pub const BYSTANDERS: &str = "\
    The tide was low and the gulls stood on the sand\n\
    My aunt collects porcelain owls\n\
    It snowed in the valley on Tuesday night\n";
const HIGHEST_BASELINE: f32 = 0.9;

/// The plan, and its telling words alone, in which a model is not led by how the plan is put.
pub fn texts_of(request: &SiftRequest) -> Vec<String> {
    let plan = format!("{} {}", request.intent, request.stack.join(" "));
    let words = telling(&lower_case(&plan)).join(" ");
    let plan = plan.trim().to_owned();
    if words.is_empty() { vec![plan] } else { vec![plan, words] }
}

pub struct Meaning {
    dimensions: usize,
    /// Of length 1, one after the other: those of the bystanders, and then of each entry's passages.
    vectors: Vec<f32>,
    /// For each entry, where its passages lie in those, and the direction of them all.
    entries: Vec<(std::ops::Range<usize>, Vec<f32>)>,
    baseline: f32,
}

impl Meaning {
    /// `counts` has the number of passages of each entry.
    pub fn new(mut vectors: Vec<f32>, counts: &[usize]) -> Result<Self, Misuse> {
        let bystanders = BYSTANDERS.lines().count();
        let texts = bystanders + counts.iter().sum::<usize>();
        let dimensions = (vectors.len() / texts).max(1);
        normalise_each(&mut vectors, dimensions, texts)?;
        let (mut entries, mut start, mut likeness) = (Vec::new(), bystanders * dimensions, 0.0);
        for count in counts {
            let place = start..start + count * dimensions;
            start = place.end;
            // The first passage is the description, which counts twice.
            let centre = centre(&vectors[place.start..][..dimensions], &vectors[place.clone()]);
            likeness +=
                vectors.chunks(dimensions).take(bystanders).map(|other| dot(other, &centre)).sum::<f32>();
            entries.push((place, centre));
        }
        let baseline = (likeness / (bystanders * counts.len()).max(1) as f32).clamp(0.0, HIGHEST_BASELINE);
        Ok(Self { dimensions, vectors, entries, baseline })
    }

    /// For each entry, between its likeness as a whole and that of its nearest passage. `plan` has the vectors of `texts_of`.
    pub fn likeness(&self, mut plan: Vec<f32>, texts: usize) -> Result<Vec<f32>, Misuse> {
        normalise_each(&mut plan, self.dimensions, texts)?;
        let plan = centre(&vec![0.0; self.dimensions], &plan);
        let of_entry = |(place, centre): &(std::ops::Range<usize>, Vec<f32>)| {
            let passages = self.vectors[place.clone()].chunks(self.dimensions);
            let nearest = passages.map(|passage| dot(passage, &plan)).fold(-1.0, f32::max);
            ((dot(centre, &plan) + nearest) / 2.0 - self.baseline) / (1.0 - self.baseline)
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
    vectors.chunks_mut(dimensions).for_each(normalise);
    Ok(())
}

/// The direction of the sum of `first` and each of `others`.
#[inline(never)]
fn centre(first: &[f32], others: &[f32]) -> Vec<f32> {
    let mut sum = first.to_vec();
    for vector in others.chunks(first.len()) {
        sum.iter_mut().zip(vector).for_each(|(total, number)| *total += number);
    }
    normalise(&mut sum);
    sum
}

#[inline(never)]
fn normalise(vector: &mut [f32]) {
    let length = dot(vector, vector).sqrt().max(f32::MIN_POSITIVE);
    vector.iter_mut().for_each(|number| *number /= length);
}

#[inline(never)]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
