//! Orders a dependency graph, without recursion, since a chain can be very long.

/// Each cycle costs its length, and one or two are enough to act on.
const MOST_CYCLES: usize = 20;

pub struct Order {
    /// Each node once, after those that it leads to. The root is the last.
    pub nodes: Vec<usize>,
    /// The last node of each leads back to its first.
    pub cycles: Vec<Vec<usize>>,
}

pub fn post_order(root: usize, node_count: usize, edges: &dyn Fn(usize) -> Vec<usize>) -> Order {
    let mut order = Order { nodes: Vec::new(), cycles: Vec::new() };
    let (mut is_seen, mut is_open) = (vec![false; node_count], vec![false; node_count]);
    (is_seen[root], is_open[root]) = (true, true);
    let mut path = vec![(root, edges(root).into_iter())];
    while let Some((node, rest)) = path.last_mut() {
        match rest.next() {
            Some(next) if !is_seen[next] => {
                (is_seen[next], is_open[next]) = (true, true);
                path.push((next, edges(next).into_iter()));
            }
            Some(next) if is_open[next] && order.cycles.len() < MOST_CYCLES => {
                order
                    .cycles
                    .push(path.iter().map(|(node, _)| *node).skip_while(|&node| node != next).collect());
            }
            Some(_) => {}
            None => {
                is_open[*node] = false;
                order.nodes.push(*node);
                path.pop();
            }
        }
    }
    order
}

/// `a → b → a`, with the middle of a long one left out.
pub fn describe_cycle(cycle: &[usize], name: &dyn Fn(usize) -> String) -> String {
    const MOST_NAMED: usize = 12;
    let named = cycle.iter().take(MOST_NAMED).map(|&node| name(node));
    named
        .chain((cycle.len() > MOST_NAMED).then(|| "…".into()))
        .chain([name(cycle[0])])
        .collect::<Vec<_>>()
        .join(" → ")
}
