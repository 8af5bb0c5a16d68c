//! The tree of each transform.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::bank::{Bank, Coset};
use super::fan::Fan;
use super::{DirectionalFilters, Node, PyramidFilters, Transform};
use crate::raster::periodic::Offset;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum TransformKind {
    /// The nonsubsampled contourlet transform of da Cunha, Zhou and Do.
    #[default]
    Nsct,
    /// The discrete wavelet transform, with db2.
    Dwt,
    /// The à trous wavelet, with the cubic B-spline.
    Atrous,
    /// The DWT without subsampling.
    Sidwt,
    /// The subsampled contourlet of Do and Vetterli, with the 9-7 and pkva filters.
    Contourlet,
}

impl TransformKind {
    pub fn default_levels(self) -> Vec<u8> {
        match self {
            Self::Nsct | Self::Contourlet => vec![0, 1, 3, 4, 4],
            Self::Dwt | Self::Atrous | Self::Sidwt => vec![0; 3],
        }
    }

    pub fn has_directional_bank(self) -> bool {
        matches!(self, Self::Nsct | Self::Contourlet)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TransformSpec {
    pub kind: TransformKind,
    /// The depth of each scale's directional bank, 0 to 4, from coarse to fine.
    pub levels: Vec<u8>,
    /// These two are the NSCT's.
    pub pyramid: PyramidFilters,
    pub directional: DirectionalFilters,
}

impl TransformSpec {
    pub fn build(&self) -> Transform {
        let mut root = Node::Subband;
        let mut names = vec!["Low-pass".to_owned()];
        for (&depth, scale) in self.levels.iter().zip((0..self.levels.len()).rev()) {
            root = self.add_scale(root, scale, depth);
            let directions = root.subbands() - names.len();
            names.extend((1..=directions).map(|direction| match directions {
                1 => format!("Scale {}", scale + 1),
                _ => format!("Scale {}, direction {direction} of {directions}", scale + 1),
            }));
        }
        Transform { root, names }
    }

    /// The tree that splits off one scale, and hands its low-pass image to `coarser`.
    fn add_scale(&self, coarser: Node, scale: usize, depth: u8) -> Node {
        match self.kind {
            TransformKind::Nsct => {
                let fan = |level, index| Fan::toolbox(self.directional, level, index);
                let directions = directional(&fan, &|_, _| Node::Subband, depth, 1, 0, (0, 0));
                Node::Split(Bank::Pyramid { filters: self.pyramid, scale }, vec![coarser, directions])
            }
            TransformKind::Contourlet => {
                let fan = |level, index| Fan::wedge(DirectionalFilters::Pkva, level, index);
                let leaf = |index, origin| sampled(wedge_coset(depth, index, origin), Node::Subband);
                let directions = directional(&fan, &leaf, depth, 1, 0, (0, 0));
                let padded = Node::Split(Bank::Pad((1 << depth >> 1).max(2)), vec![directions]);
                Node::Split(Bank::Laplacian, vec![coarser, if depth == 0 { Node::Subband } else { padded }])
            }
            TransformKind::Atrous => Node::Split(Bank::Atrous { scale }, vec![coarser, Node::Subband]),
            TransformKind::Sidwt => wavelet(1 << scale, coarser, |node| node),
            TransformKind::Dwt => {
                let halved =
                    |node| sampled(Coset { rows: 2, columns: 2, origin: (0, 0), staggered: false }, node);
                Node::Split(Bank::Pad(2), vec![wavelet(1, coarser, halved)])
            }
        }
    }
}

fn sampled(coset: Coset, node: Node) -> Node {
    Node::Split(Bank::Sample(coset), vec![node])
}

fn wavelet(spacing: isize, coarser: Node, finish: impl Fn(Node) -> Node) -> Node {
    let across =
        |low| Node::Split(Bank::Wavelet { step: (0, spacing) }, vec![finish(low), finish(Node::Subband)]);
    Node::Split(Bank::Wavelet { step: (spacing, 0) }, vec![across(coarser), across(Node::Subband)])
}

/// The directional bank from node `index` of `level` down to `depth`. A ladder's two channels
/// together are determined by their values on two cosets, `a` apart; `origin` is this node's.
fn directional(
    fan: &dyn Fn(u8, usize) -> Fan,
    leaf: &dyn Fn(usize, Offset) -> Node,
    depth: u8,
    level: u8,
    index: usize,
    origin: Offset,
) -> Node {
    if level > depth {
        return leaf(index, origin);
    }
    let node = fan(level, index);
    let child = |channel, origin| directional(fan, leaf, depth, level + 1, 2 * index + channel, origin);
    Node::Split(Bank::Fan(node), vec![child(0, origin), child(1, (origin.0 + node.a.0, origin.1 + node.a.1))])
}

/// The samples that a critically sampled directional bank keeps of subband `index`.
fn wedge_coset(depth: u8, index: usize, origin: Offset) -> Coset {
    let half = 1 << depth >> 1;
    let (rows, columns) = if index < half || depth == 1 { (half, 2) } else { (2, half) };
    Coset { rows, columns, origin, staggered: depth == 1 }
}
