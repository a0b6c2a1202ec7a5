//! Prefers the nodes that have the pod's images. An image counts for more the more nodes have it, or else the first
//! node to pull one would draw every pod.

use super::{Fixed, MAX_SCORE, Plugin};
use crate::filters::Case;

/// Fewer bytes than this count for nothing.
const LEAST: i64 = 23 << 20;
const MOST_PER_CONTAINER: i64 = 1000 << 20;

pub(super) fn plugin<'a>(case: &Case<'a>) -> Option<Box<dyn Plugin + 'a>> {
    let (spec, nodes) = (&case.pod().spec, case.nodes());
    let mut pulled =
        spec.all_containers().filter_map(|container| nodes.images.get(&tagged(&container.image))).peekable();
    pulled.peek()?;
    let mut raw = vec![0i64; nodes.positions()];
    for image in pulled {
        let bytes = (image.bytes as f64 * (image.nodes.len() as f64 / nodes.all().len() as f64)) as i64;
        image.nodes.iter().for_each(|node| raw[node.index()] = raw[node.index()].saturating_add(bytes));
    }
    let most = MOST_PER_CONTAINER * spec.all_containers().count() as i64;
    raw.iter_mut().for_each(|bytes| *bytes = MAX_SCORE * ((*bytes).clamp(LEAST, most) - LEAST) / (most - LEAST));
    Some(Box::new(Fixed { raw, normalize: |score, _| score }))
}

fn tagged(image: &str) -> String {
    if image.rfind(':') > image.rfind('/') { image.to_owned() } else { format!("{image}:latest") }
}
