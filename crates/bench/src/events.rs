//! What it costs to keep the index current. The events are generated; the index is the server's.

use std::time::{Duration, Instant};

use anyhow::Result;
use berth_k8s::Kind;
use berth_placement::snapshot::{Index, Snapshot};
use serde_json::Value;

use crate::{
    fleet::Fleet,
    timing::{Samples, millis, row, table},
};

const SAMPLES: usize = 1000;

/// An index with its last snapshot. While that is held, a change must copy what it touches, as in the server.
struct Publisher {
    index: Index,
    published: Snapshot,
}

impl Publisher {
    fn time(&mut self, change: impl FnOnce(&mut Index) -> Result<()>) -> Result<Duration> {
        let start = Instant::now();
        change(&mut self.index)?;
        self.published = self.index.snapshot();
        Ok(start.elapsed())
    }

    fn apply(&mut self, kind: Kind, objects: impl IntoIterator<Item = Value>) -> Result<Samples> {
        objects.into_iter().map(|object| self.time(|index| apply(index, kind, object))).collect()
    }
}

fn apply(index: &mut Index, kind: Kind, object: Value) -> Result<()> {
    index.apply(kind.read(object)?);
    Ok(())
}

pub fn measure(fleet: &Fleet) -> Result<()> {
    let (mut index, mut rebuild) = (Index::default(), Duration::ZERO);
    for (kind, object) in fleet.objects() {
        let start = Instant::now();
        apply(&mut index, kind, object)?;
        rebuild += start.elapsed();
    }
    let mut publisher = Publisher { published: index.snapshot(), index };

    let pods: Vec<_> = fleet.first_pods().take(SAMPLES).collect();
    let deleted = pods.iter().map(|pod| {
        let [namespace, name] = ["namespace", "name"].map(|field| pod["metadata"][field].as_str().unwrap_or_default());
        publisher.time(|index| {
            index.remove(Kind::Pod, namespace, name);
            Ok(())
        })
    });
    let deleted = deleted.collect::<Result<Samples>>()?;
    let created = publisher.apply(Kind::Pod, pods)?;
    let relabelled = fleet.nodes().take(SAMPLES).map(|mut node| {
        node["metadata"]["labels"]["kubernetes.io/arch"] = "riscv64".into();
        node
    });
    let relabelled = publisher.apply(Kind::Node, relabelled)?;

    table("Generated watch events, each with a new snapshot", &["Event", "p50", "p99"]);
    for (name, samples) in
        [("A pod is created", created), ("A pod is deleted", deleted), ("A node's label changes", relabelled)]
    {
        row(name, &[millis(samples.percentile(50)), millis(samples.percentile(99))]);
    }
    println!("\nBuilding the whole index from such events takes {}.", millis(rebuild));
    Ok(())
}
