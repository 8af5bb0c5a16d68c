//! Gauss-Newton steps on one level, with both images' gradients (efficient second-order minimisation).

use nalgebra::{SMatrix, SVector};
use wide::f32x8;

use super::features::{Level, is_inside};
use crate::fuse::Alignment;
use crate::fuse::geometry::Map;

type Matrix = SMatrix<f64, 8, 8>;
type Vector = SVector<f64, 8>;

/// A step that moves no corner further than this, in the level's pixels, is the last.
const SETTLED: f64 = 0.01;
/// A share of the best determined direction's curvature.
const UNDETERMINED: f64 = 0.005;
/// Differences past this count less and less: they are parts that moved on their own, or bokeh.
const OUTLIER: f32 = 0.7;

/// Each column is a way in which the model may change a homography's first eight entries.
fn freedoms(model: Alignment) -> Matrix {
    let columns: &[&[(usize, f64)]] = match model {
        Alignment::Off => &[],
        Alignment::Shift => &[&[(2, 1.0)], &[(5, 1.0)]],
        Alignment::Similarity => &[&[(2, 1.0)], &[(5, 1.0)], &[(0, 1.0), (4, 1.0)], &[(1, -1.0), (3, 1.0)]],
        Alignment::Auto | Alignment::Affine => {
            return Matrix::from_fn(|row, column| f64::from(row == column && row < 6));
        }
        Alignment::Homography => return Matrix::identity(),
    };
    let mut freedoms = Matrix::zeros();
    for (column, entries) in columns.iter().enumerate() {
        entries.iter().for_each(|&(row, value)| freedoms[(row, column)] = value);
    }
    freedoms
}

/// Improves a map between the full planes.
pub fn refine(fixed: &Level, moving: &Level, start: Map, model: Alignment, most_steps: usize) -> Map {
    let (width, height) = fixed.detail.size();
    // Steps are taken in centred coordinates of about ±1, which keeps the equations well conditioned.
    let radius = width.max(height) as f64 / 2.0;
    let centre = (width as f64 / 2.0, height as f64 / 2.0);
    let to_unit = Map::shift(-centre.0, -centre.1).then(&Map::scaling(1.0 / radius, 1.0 / radius));
    let from_unit = Map::scaling(radius, radius).then(&Map::shift(centre.0, centre.1));
    let freedoms = freedoms(model);

    let mut map = start.reduced(fixed.factor);
    for _ in 0..most_steps {
        let (hessian, gradient) = normal_equations(fixed, moving, &map, &to_unit);
        let system = (freedoms.transpose() * hessian * freedoms).symmetric_eigen();
        // What the picture hardly determines, such as the turn of a round object, is left as it is.
        let least = UNDETERMINED * system.eigenvalues.max().max(1e-9);
        let inverses = system.eigenvalues.map(|value| if value > least { 1.0 / value } else { 0.0 });
        let directions = freedoms * system.eigenvectors;
        let change = directions * inverses.component_mul(&directions.tr_mul(&gradient)) / -radius;
        let step =
            Map(std::array::from_fn(|entry| Map::IDENTITY.0[entry] + change.get(entry).unwrap_or(&0.0)));
        let step = to_unit.then(&step).then(&from_unit);
        map = step.then(&map);
        if step.reach((width, height)) < SETTLED {
            break;
        }
    }
    map.reduced(1.0 / fixed.factor)
}

#[inline(never)]
fn normal_equations(fixed: &Level, moving: &Level, map: &Map, to_unit: &Map) -> (Matrix, Vector) {
    let (own, other) = (&fixed.detail, &moving.detail);
    let (mut hessian, mut gradient) = ([f32x8::ZERO; 8], f32x8::ZERO);
    for (x, y) in fixed.points() {
        let point = (x as f64 + 0.5, y as f64 + 0.5);
        let (u, v) = map.apply(point);
        if !is_inside((u, v), (other.width - 1, other.height - 1)) {
            continue;
        }
        let (left, top) = ((u - 0.5) as usize, (v - 0.5) as usize);
        let (s, t) = ((u - 0.5) as f32 - left as f32, (v - 0.5) as f32 - top as f32);
        let [a, b, c, d] =
            [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, down)| other[(left + right, top + down)]);
        let (above, below) = (a + s * (b - a), c + s * (d - c));
        let residual = above + t * (below - above) - own[(x, y)];
        let across = (own[(x + 1, y)] - own[(x - 1, y)]) / 4.0 + (b - a + t * (d - c - b + a)) / 2.0;
        let down = (own[(x, y + 1)] - own[(x, y - 1)]) / 4.0 + (below - above) / 2.0;

        let (p, q) =
            ((to_unit.0[0] * point.0 + to_unit.0[2]) as f32, (to_unit.0[4] * point.1 + to_unit.0[5]) as f32);
        let outwards = across * p + down * q;
        let slopes = [across * p, across * q, across, down * p, down * q, down, -outwards * p, -outwards * q];
        let weighted = f32x8::from_array(slopes) * (1.0 / (1.0 + (residual / OUTLIER).powi(2)));
        hessian.iter_mut().zip(slopes).for_each(|(row, slope)| *row += weighted * slope);
        gradient += weighted * residual;
    }
    let vector = |lanes: f32x8| Vector::from(lanes.to_array().map(f64::from));
    (Matrix::from_columns(&hessian.map(vector)), vector(gradient))
}
