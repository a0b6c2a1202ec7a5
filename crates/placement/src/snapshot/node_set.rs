use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

use fixedbitset::{Block, FixedBitSet};
use itertools::Itertools;

const BITS: usize = Block::BITS as usize;

/// A node's position in the snapshot's columns. It is reused once the node and its pods are gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(u32);

impl NodeId {
    pub fn at(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Each node once and in order, with the sum of its pods.
    pub fn tally(pods: impl Iterator<Item = (Self, u32)>) -> Vec<(Self, u32)> {
        pods.sorted_unstable().coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) }).collect()
    }
}

/// Some of one snapshot's nodes, a bit each.
#[derive(Clone, Debug, Default)]
pub struct NodeSet(FixedBitSet);

impl NodeSet {
    pub fn len(&self) -> usize {
        self.0.count_ones(..)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_clear()
    }

    /// The nodes that are in none of `others`.
    pub(crate) fn without<'a>(&self, others: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut rest = self.clone();
        others.into_iter().for_each(|other| rest -= other);
        rest
    }

    pub(crate) fn contains(&self, node: NodeId) -> bool {
        self.0.contains(node.index())
    }

    pub(crate) fn set(&mut self, node: NodeId, is_member: bool) {
        self.0.grow(node.index() + 1);
        self.0.set(node.index(), is_member);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = NodeId> {
        self.0.ones().map(NodeId::at)
    }

    /// The first member from a position on, or else the first of all.
    pub(crate) fn next_from(&self, position: usize) -> Option<NodeId> {
        let mut blocks = self.0.as_slice().iter().enumerate().skip(position / BITS);
        let later = blocks.find_map(|(block, &members)| {
            let members = members & (Block::MAX << position.saturating_sub(block * BITS));
            (members != 0).then(|| block * BITS + members.trailing_zeros() as usize)
        });
        later.or_else(|| self.0.minimum()).map(NodeId::at)
    }

    pub(crate) fn meets(&self, other: &Self) -> bool {
        !self.0.is_disjoint(&other.0)
    }

    /// The members that pass `test`. It is also asked about vacant positions, which keeps the loop free of branches.
    pub(crate) fn select(&self, mut test: impl FnMut(NodeId) -> bool) -> Self {
        let blocks = self.0.as_slice().iter().enumerate().map(|(block, &members)| match members {
            0 => 0,
            _ => {
                members & (0..BITS).fold(0, |bits, bit| bits | Block::from(test(NodeId::at(block * BITS + bit))) << bit)
            }
        });
        Self(FixedBitSet::with_capacity_and_blocks(self.0.len(), blocks))
    }

    /// The members whose value in `column` passes `test`. Past the column's end the value is the default.
    pub(crate) fn select_by<T: Copy + Default>(&self, column: &[T], test: impl Fn(T) -> bool) -> Self {
        let (whole, rest) = column.as_chunks::<BITS>();
        let blocks = self.0.as_slice().iter().enumerate().map(|(block, &members)| {
            let bits = |values: &[T; BITS]| pack(std::array::from_fn(|bit| test(values[bit]).into()));
            let tail = if block == whole.len() { rest } else { &[] };
            match whole.get(block) {
                _ if members == 0 => 0,
                Some(values) => members & bits(values),
                None => members & bits(&std::array::from_fn(|bit| tail.get(bit).copied().unwrap_or_default())),
            }
        });
        Self(FixedBitSet::with_capacity_and_blocks(self.0.len(), blocks))
    }
}

/// One bit for each byte that is 1. Testing into bytes first lets the compiler test many values at once.
fn pack(bytes: [u8; BITS]) -> Block {
    let gather = |eight: &[u8; 8]| (u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as Block;
    bytes.as_chunks().0.iter().rfold(0, |bits, eight| bits << 8 | gather(eight))
}

impl FromIterator<NodeId> for NodeSet {
    fn from_iter<I: IntoIterator<Item = NodeId>>(nodes: I) -> Self {
        Self(nodes.into_iter().map(NodeId::index).collect())
    }
}

impl BitAndAssign<&Self> for NodeSet {
    fn bitand_assign(&mut self, other: &Self) {
        self.0.intersect_with(&other.0);
    }
}

impl BitOrAssign<&Self> for NodeSet {
    fn bitor_assign(&mut self, other: &Self) {
        self.0.union_with(&other.0);
    }
}

impl SubAssign<&Self> for NodeSet {
    fn sub_assign(&mut self, other: &Self) {
        self.0.difference_with(&other.0);
    }
}

impl BitAnd for &NodeSet {
    type Output = NodeSet;

    fn bitand(self, other: Self) -> NodeSet {
        let mut both = self.clone();
        both &= other;
        both
    }
}

impl BitOr for &NodeSet {
    type Output = NodeSet;

    fn bitor(self, other: Self) -> NodeSet {
        let mut either = self.clone();
        either |= other;
        either
    }
}

impl Sub for &NodeSet {
    type Output = NodeSet;

    fn sub(self, other: Self) -> NodeSet {
        let mut rest = self.clone();
        rest -= other;
        rest
    }
}

/// One value for each node; the default for a node that was never given one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Column<T>(Vec<T>);

impl<T: Clone + Default> Column<T> {
    pub fn get(&self, node: NodeId) -> T {
        self.0.get(node.index()).cloned().unwrap_or_default()
    }

    pub fn get_mut(&mut self, node: NodeId) -> &mut T {
        if self.0.len() <= node.index() {
            self.0.resize(node.index() + 1, T::default());
        }
        &mut self.0[node.index()]
    }

    pub fn as_slice(&self) -> &[T] {
        &self.0
    }
}
