//! Multiscale transforms. Each is a tree of filter banks, with a subband at each leaf.

mod bank;
mod fan;
mod ladder;
pub mod pyramid;
mod trees;
mod wavelet;

use std::ops::Range;

use bank::Bank;
pub use fan::DirectionalFilters;
pub use pyramid::PyramidFilters;
pub use trees::{TransformKind, TransformSpec};

use crate::raster::{Plane, Size};

enum Node {
    Subband,
    Split(Bank, Vec<Node>),
}

impl Node {
    fn subbands(&self) -> usize {
        match self {
            Self::Subband => 1,
            Self::Split(_, children) => children.iter().map(Self::subbands).sum(),
        }
    }

    fn walk(
        &self,
        first: usize,
        size: Size,
        planes: Vec<Plane>,
        wanted: &Range<usize>,
        visit: &mut Visit,
    ) -> Option<Plane> {
        let Self::Split(bank, children) = self else {
            return visit(first, planes);
        };
        let mut inputs = vec![Vec::new(); children.len()];
        let mut end = first;
        let starts = children.iter().map(|child| {
            let start = end;
            end += child.subbands();
            (start < wanted.end && wanted.start < end).then_some(start)
        });
        let starts: Vec<Option<usize>> = starts.collect();
        for plane in planes {
            for (child, output) in bank.split(plane).into_iter().enumerate() {
                inputs[child].extend(starts[child].map(|_| output));
            }
        }
        let outputs = inputs.into_iter().enumerate().map(|(child, planes)| {
            children[child].walk(starts[child]?, bank.child_size(size, child), planes, wanted, visit)
        });
        let outputs: Vec<Option<Plane>> = outputs.collect();
        outputs.iter().any(Option::is_some).then(|| {
            let or_zeros = |(child, output): (usize, Option<Plane>)| {
                let (width, height) = bank.child_size(size, child);
                output.unwrap_or_else(|| Plane::filled(width, height, 0.0))
            };
            bank.merge(outputs.into_iter().enumerate().map(or_zeros).collect(), size)
        })
    }
}

/// Takes a subband's index and its coefficients in each plane, and gives those to invert, if any.
pub type Visit<'a> = dyn FnMut(usize, Vec<Plane>) -> Option<Plane> + 'a;

/// An exactly invertible transform, for planes of any size. Subband 0 is the low-pass one, and
/// the others follow from coarse to fine.
pub struct Transform {
    root: Node,
    names: Vec<String>,
}

impl Transform {
    pub fn subband_names(&self) -> &[String] {
        &self.names
    }

    /// Transforms planes of one size together, visits the wanted subbands in order, and inverts
    /// what the visits give, with zeros for all else. The walk is depth first, so that only a few
    /// subbands are in memory at once.
    pub fn walk(
        &self,
        size: Size,
        planes: Vec<Plane>,
        wanted: Range<usize>,
        visit: &mut Visit,
    ) -> Option<Plane> {
        self.root.walk(0, size, planes, &wanted, visit)
    }

    pub fn forward(&self, plane: Plane) -> Vec<Plane> {
        let mut subbands = Vec::new();
        self.walk(plane.size(), vec![plane], 0..self.names.len(), &mut |_, planes| {
            subbands.extend(planes);
            None
        });
        subbands
    }

    /// Rebuilds a plane of the given size from subbands like those of [`Self::forward`].
    pub fn inverse(&self, subbands: Vec<Plane>, size: Size) -> Plane {
        let mut subbands = subbands.into_iter();
        self.walk(size, Vec::new(), 0..self.names.len(), &mut |_, _| subbands.next())
            .unwrap_or_else(|| Plane::filled(size.0, size.1, 0.0))
    }
}
