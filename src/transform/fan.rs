//! One node of the directional filter bank: a fan filter K, sheared and upsampled. Borders are periodic.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::ladder::{self, AddFiltered, Ladder};

use crate::raster::periodic::{Offset, Pair, Periodic};
use crate::raster::{Plane, Size};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum DirectionalFilters {
    /// The ladder filters of Phoong, Kim, Vaidyanathan and Ansari.
    #[default]
    Pkva,
    /// The maximally flat diamond of order 7.
    Dmaxflat7,
}

/// β(1/2), β(3/2) … of the antisymmetric ladder filter.
const PKVA: [f32; 6] = [0.6300, 0.1930, 0.0972, 0.0526, 0.0272, 0.0144];

/// The diamond's taps (k_r, k_c, value × 2²⁴) with k_r < k_c. The others follow by symmetry.
const DMAXFLAT7: [(isize, isize, i32); 16] = [
    (0, 1, 6_305_740),
    (0, 3, 311_780),
    (0, 5, 13_804),
    (0, 7, 100),
    (1, 2, -1_535_709),
    (1, 4, -77_910),
    (1, 6, -1_715),
    (2, 3, 495_145),
    (2, 5, 15_435),
    (2, 7, 105),
    (3, 4, -136_514),
    (3, 6, -2_009),
    (4, 5, 27_930),
    (4, 7, 126),
    (5, 6, -3_675),
    (6, 7, 231),
];

/// (K x)[n] = sign · Σ κ[k_r, k_c] · x[n − k_r a − k_c b].
#[derive(Clone, Copy)]
pub(super) struct Fan {
    filters: DirectionalFilters,
    sign: f32,
    pub a: Offset,
    b: Offset,
}

impl Fan {
    /// Node `index` at `depth`, from 1, as the NSCT toolbox has it. Its fourth depth cuts each
    /// wedge into two patchworks and not two wedges, but the paper's figures come from it.
    pub fn toolbox(filters: DirectionalFilters, depth: u8, index: usize) -> Self {
        let (sign, a, b) = match depth {
            1 => (1.0, (1, 0), (0, 1)),
            2 => (1.0, (1, -1), (1, 1)),
            _ => {
                let m = 1 << (depth - 3);
                let p = index as isize % (2 * m);
                let (parity, t) = if p % 2 == 0 { (1.0, p - m + 2) } else { (-1.0, p - m - 1) };
                if (index as isize) < 2 * m {
                    (-parity, (2, 0), (-2 * t, 2 * m))
                } else {
                    (parity, (2 * m, -2 * t), (0, 2))
                }
            }
        };
        Self { filters, sign, a, b }
    }

    /// The same, with a fourth depth that does halve each wedge, as subsampling needs.
    pub fn wedge(filters: DirectionalFilters, depth: u8, index: usize) -> Self {
        if depth < 4 {
            return Self::toolbox(filters, depth, index);
        }
        // a + b is normal to the line through the middle of the wedge.
        let shear = 2 * (index as isize % 4) - 2;
        let (a, b) = if index < 4 { ((4, shear), (4, shear - 2)) } else { ((shear, 4), (shear - 2, 4)) };
        Self { filters, sign: 1.0, a, b }
    }

    /// i a + j b.
    fn offset(&self, i: isize, j: isize) -> Offset {
        (i * self.a.0 + j * self.b.0, i * self.a.1 + j * self.b.1)
    }

    fn dmaxflat7(&self, size: Size) -> Box<AddFiltered<'static>> {
        let taps = DMAXFLAT7.iter().flat_map(|&(p, q, value)| {
            let half_plane = [(p, q), (q, p), (p, -q), (q, -p)].into_iter().take(if p == 0 { 2 } else { 4 });
            half_plane.map(move |(row, column)| (row, column, value))
        });
        let pairs = taps.map(|(row, column, value)| {
            let modulation = if column % 2 == 0 { self.sign } else { -self.sign };
            (modulation * value as f32 / 16_777_216.0, self.offset(row, column), self.offset(-row, -column))
        });
        let mut filter = Periodic::<false>::new(size, pairs.collect());
        Box::new(move |target, source, weight| filter.set(source).add_to(target, weight))
    }

    /// κ[i + i′, i − i′] = β(i) β(i′): one pass along a + b and one along a − b. Each is moved half
    /// a step onto whole pixels, and the second makes up for both.
    fn pkva(&self, size: Size) -> Box<AddFiltered<'static>> {
        let pass = |pair: &dyn Fn(f32, isize) -> Pair| {
            Periodic::<true>::new(size, (0..).zip(PKVA).map(|(m, beta)| pair(beta, m)).collect())
        };
        let mut first = pass(&|beta, m| (self.sign * beta, self.offset(-m, -m), self.offset(m + 1, m + 1)));
        let mut second = pass(&|beta, m| (beta, self.offset(-m - 1, m), self.offset(m, -m - 1)));
        Box::new(move |target, source, weight| second.set_from(first.set(source)).add_to(target, weight))
    }

    fn ladder(&self, size: Size) -> (Ladder, Box<AddFiltered<'static>>) {
        match self.filters {
            DirectionalFilters::Pkva => (ladder::PKVA, self.pkva(size)),
            DirectionalFilters::Dmaxflat7 => (ladder::MAXFLAT, self.dmaxflat7(size)),
        }
    }

    pub fn split(&self, plane: Plane) -> [Plane; 2] {
        let (ladder, mut add) = self.ladder(plane.size());
        ladder.split(plane, &mut add)
    }

    pub fn merge(&self, channels: [Plane; 2]) -> Plane {
        let (ladder, mut add) = self.ladder(channels[0].size());
        ladder.merge(channels, &mut add)
    }
}
