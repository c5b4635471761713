//! Takes artifacts with all that they require, while a budget lasts.

pub struct Selection<'a> {
    tokens: &'a [f64],
    requires: &'a [Vec<usize>],
    budget: f64,
    pub spent: f64,
    /// What has been taken, each after what it requires.
    pub order: Vec<usize>,
    pub is_taken: Vec<bool>,
    /// The least that `spent` is known to be once an artifact has been taken. Since taking others never
    /// lowers that, one failed walk along a chain spares the walks from its other links.
    floors: Vec<f64>,
    /// The number of the last walk that came by, or 0.
    walks: Vec<usize>,
    walk: usize,
}

/// An artifact whose requirements a walk is going through.
struct Open {
    artifact: usize,
    next: usize,
    cost_before: f64,
}

impl<'a> Selection<'a> {
    pub fn new(tokens: &'a [f64], requires: &'a [Vec<usize>], budget: Option<f64>) -> Self {
        Self {
            tokens,
            requires,
            budget: budget.unwrap_or(f64::INFINITY),
            spent: 0.0,
            order: Vec::new(),
            is_taken: vec![false; tokens.len()],
            floors: vec![0.0; tokens.len()],
            walks: vec![0; tokens.len()],
            walk: 0,
        }
    }

    pub fn left(&self) -> f64 {
        self.budget - self.spent
    }

    /// False, and nothing is taken, if what is not yet taken of it and its requirements does not fit.
    pub fn take(&mut self, root: usize) -> bool {
        self.walk += 1;
        let (mut path, mut found) = (Vec::<Open>::new(), Vec::new());
        // What no earlier walk has seen is in no floor, and so comes on top of any.
        let (mut cost, mut unseen_cost) = (0.0, 0.0);
        let mut next = Some(root);
        loop {
            if let Some(artifact) = next.filter(|&at| !self.is_taken[at] && self.walks[at] != self.walk) {
                let floor = self.floors[artifact];
                if floor > 0.0 && floor + unseen_cost > self.budget {
                    path.iter().for_each(|open| self.raise_floor(open.artifact, floor));
                    self.raise_floor(root, floor + unseen_cost);
                    return false;
                }
                path.push(Open { artifact, next: 0, cost_before: cost });
                cost += self.tokens[artifact];
                if std::mem::replace(&mut self.walks[artifact], self.walk) == 0 {
                    unseen_cost += self.tokens[artifact];
                }
            }
            let Some(open) = path.last_mut() else { break };
            next = self.requires[open.artifact].get(open.next).copied();
            open.next += 1;
            if next.is_none() {
                self.raise_floor(open.artifact, self.spent + (cost - open.cost_before));
                found.push(open.artifact);
                path.pop();
            }
        }
        let fits = self.spent + cost <= self.budget;
        if fits {
            self.spent += cost;
            found.iter().for_each(|&artifact| self.is_taken[artifact] = true);
            self.order.extend(found);
        }
        fits
    }

    fn raise_floor(&mut self, artifact: usize, floor: f64) {
        self.floors[artifact] = self.floors[artifact].max(floor);
    }
}

/// For each artifact that leads to one of `unusable`: its requirement on the way there, and that one.
pub fn blockers(requires: &[Vec<usize>], unusable: Vec<usize>) -> Vec<Option<(usize, usize)>> {
    let mut blockers = vec![None; requires.len()];
    if unusable.is_empty() {
        return blockers;
    }
    let mut required_by = vec![Vec::new(); requires.len()];
    for (artifact, required) in requires.iter().enumerate() {
        required.iter().for_each(|&other| required_by[other].push(artifact));
    }
    unusable.iter().for_each(|&cause| blockers[cause] = Some((cause, cause)));
    let mut queue = std::collections::VecDeque::from(unusable);
    while let Some(blocked) = queue.pop_front() {
        for &dependent in &required_by[blocked] {
            if blockers[dependent].is_none() {
                blockers[dependent] = blockers[blocked].map(|(_, cause)| (blocked, cause));
                queue.push_back(dependent);
            }
        }
    }
    blockers
}
