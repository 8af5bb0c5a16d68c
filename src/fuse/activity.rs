//! Spatial frequency (Qu et al. eq. 1): how busy a subband is near each coefficient.

use crate::raster::filter::{convolve, convolve_rows};
use crate::raster::{Plane, mirror};

/// The terms of eq. 1 for one row: the squared differences from the value above and from the one to the left.
fn row_energy(energy: &mut [f32], row: &[f32], above: &[f32]) {
    energy[0] = (row[0] - above[0]).powi(2);
    for (((energy, value), left), above) in energy[1..].iter_mut().zip(&row[1..]).zip(row).zip(&above[1..]) {
        *energy = (value - left).powi(2) + (value - above).powi(2);
    }
}

/// The terms of eq. 1 at each coefficient.
pub fn gradient_energy(subband: &Plane) -> Plane {
    let mut energy = Plane::filled(subband.width, subband.height, 0.0);
    for (y, row) in energy.rows_mut().enumerate() {
        row_energy(row, subband.row(y), subband.row(y.saturating_sub(1)));
    }
    energy
}

/// The spatial frequency that gives the paper's figures: the root mean of eq. 1's terms on absolute
/// values. The window starts one row and one column before the coefficient, whatever its side, and
/// the last row and column never enter. Both look like accidents, and both are needed.
pub fn spatial_frequency(subband: &Plane, window: usize) -> Plane {
    let (width, height) = subband.size();
    // Terms for rows and columns from −1 on, with zeros past the end.
    let mut energy = Plane::filled(width + window - 1, height + window - 1, 0.0);
    let extend = |extended: &mut [f32], y: isize| {
        let row = subband.row(mirror(y, height));
        (extended[0], extended[1]) = (row[mirror(-2, width)].abs(), row[0].abs());
        extended[2..].iter_mut().zip(row).for_each(|(extended, value)| *extended = value.abs());
    };
    let [mut above, mut row, mut terms] = [(); 3].map(|()| vec![0.0; width + 1]);
    extend(&mut above, -2);
    for y in 0..height {
        extend(&mut row, y as isize - 1);
        row_energy(&mut terms, &row, &above);
        energy.row_mut(y)[..width].copy_from_slice(&terms[1..]);
        std::mem::swap(&mut above, &mut row);
    }
    let (radius, mut frequency) = (window / 2, Vec::with_capacity(width * height));
    convolve_rows(&energy, &vec![1.0 / window as f32; radius + 1], 1, &mut |y, means| {
        if (radius..radius + height).contains(&y) {
            frequency.extend(means[radius..][..width].iter().map(|mean| mean.sqrt()));
        }
    });
    Plane::new(width, height, frequency)
}

/// Eq. 1 as printed: the plain sum over a centred window.
pub fn literal_spatial_frequency(subband: &Plane, window: usize) -> Plane {
    convolve(&gradient_energy(subband), &vec![1.0; window / 2 + 1], 1)
}
