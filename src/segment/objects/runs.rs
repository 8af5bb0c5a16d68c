//! Connected components, held as runs of pixels, so that a large mask is small and quick to walk.

use std::ops::Range;

use crate::raster::{Plane, Rectangle};

#[derive(Clone, Copy, PartialEq)]
pub enum Connectivity {
    Four,
    Eight,
}

/// Pixels side by side in one row, of one object.
#[derive(Clone, Copy)]
pub struct Run {
    start: u32,
    end: u32,
    object: u32,
}

impl Run {
    pub fn columns(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn object(&self) -> usize {
        self.object as usize
    }
}

/// An object's size and bounds. `right` and `bottom` lie just outside it.
#[derive(Clone, Copy)]
pub struct Extent {
    pub area: u32,
    pub left: u32,
    pub top: u32,
    pub right: u32,
    pub bottom: u32,
    /// The column of its first pixel in the top row.
    pub first: u32,
}

impl Extent {
    pub fn touches_edge(&self, field: Rectangle) -> bool {
        let [left, top, right, bottom] = [self.left, self.top, self.right, self.bottom].map(|at| at as usize);
        left <= field.x || top <= field.y || right >= field.columns().end || bottom >= field.rows().end
    }
}

/// Objects, numbered from 0 in the order of their first pixels.
pub struct Objects {
    pub extents: Vec<Extent>,
    runs: Vec<Run>,
    /// Where each row's runs start, and the last row's end.
    rows: Vec<usize>,
}

/// The root of a tree in which each index holds its parent. Halves the path on the way.
pub fn root(parents: &mut [u32], mut index: u32) -> u32 {
    while parents[index as usize] != index {
        parents[index as usize] = parents[parents[index as usize] as usize];
        index = parents[index as usize];
    }
    index
}

/// The first column from `from` on that does not hold `value`, eight at a time.
fn skip(row: &[u8], from: usize, value: u8) -> usize {
    let whole = row[from..].as_chunks::<8>().0.iter().take_while(|&&chunk| chunk == [value; 8]).count();
    let from = from + 8 * whole;
    from + row[from..].iter().take_while(|&&pixel| pixel == value).count()
}

impl Objects {
    /// The components of a mask of 0 and 1.
    pub fn of(mask: &Plane<u8>, connectivity: Connectivity) -> Self {
        let mut objects = Self { extents: Vec::new(), runs: Vec::new(), rows: vec![0] };
        let mut parents = Vec::new();
        mask.rows().for_each(|row| objects.add_row(row, connectivity, &mut parents));
        for (y, row) in (0..).zip(objects.rows.windows(2)) {
            for index in row[0]..row[1] {
                let Run { start, end, .. } = objects.runs[index];
                let first = root(&mut parents, index as u32) as usize;
                if first == index {
                    objects.runs[index].object = objects.extents.len() as u32;
                    objects.extents.push(Extent {
                        area: 0,
                        left: start,
                        top: y,
                        right: end,
                        bottom: y,
                        first: start,
                    });
                }
                objects.runs[index].object = objects.runs[first].object;
                let extent = &mut objects.extents[objects.runs[index].object()];
                extent.area += end - start;
                (extent.left, extent.right, extent.bottom) =
                    (extent.left.min(start), extent.right.max(end), y + 1);
            }
        }
        objects
    }

    fn add_row(&mut self, row: &[u8], connectivity: Connectivity, parents: &mut Vec<u32>) {
        let reach = u32::from(connectivity == Connectivity::Eight);
        let mut above = self.rows[self.rows.len().saturating_sub(2)]..self.runs.len();
        let mut x = skip(row, 0, 0);
        while x < row.len() {
            let (start, end, own) = (x as u32, skip(row, x, 1) as u32, parents.len() as u32);
            parents.push(own);
            above.start += self.runs[above.clone()].iter().take_while(|run| run.end + reach <= start).count();
            for other in above.clone().take_while(|&other| self.runs[other].start < end + reach) {
                let (a, b) = (root(parents, own), root(parents, other as u32));
                parents[a.max(b) as usize] = a.min(b);
            }
            self.runs.push(Run { start, end, object: 0 });
            x = skip(row, end as usize, 0);
        }
        self.rows.push(self.runs.len());
    }

    pub fn row(&self, y: usize) -> &[Run] {
        &self.runs[self.rows[y]..self.rows[y + 1]]
    }

    /// Each run with its row, from the top.
    pub fn runs(&self) -> impl Iterator<Item = (usize, &Run)> {
        (0..self.rows.len() - 1).flat_map(|y| self.row(y).iter().map(move |run| (y, run)))
    }

    /// The object that covers a pixel.
    pub fn at(&self, (x, y): (usize, usize)) -> Option<usize> {
        let row = self.row(y);
        row.get(row.partition_point(|run| run.end as usize <= x))
            .filter(|run| run.start as usize <= x)
            .map(Run::object)
    }

    pub fn area(&self) -> u32 {
        self.extents.iter().map(|extent| extent.area).sum()
    }

    /// Combines the values that each object covers.
    pub fn fold<T: Copy>(&self, plane: &Plane<T>, start: T, combine: impl Fn(T, T) -> T) -> Vec<T> {
        let mut folded = vec![start; self.extents.len()];
        for (y, run) in self.runs() {
            folded[run.object()] =
                plane.row(y)[run.columns()].iter().copied().fold(folded[run.object()], &combine);
        }
        folded
    }

    /// Keeps some objects, and numbers them anew.
    pub fn retain(&mut self, keep: impl Fn(usize, &Extent) -> bool) {
        let mut numbers = Vec::with_capacity(self.extents.len());
        let mut kept = 0;
        self.extents.retain(|extent| {
            let keeps = keep(numbers.len(), extent);
            numbers.push(keeps.then_some(kept));
            kept += u32::from(keeps);
            keeps
        });
        let (mut read, mut written) = (0, 0);
        for end in &mut self.rows[1..] {
            for index in read..*end {
                if let Some(object) = numbers[self.runs[index].object()] {
                    self.runs[written] = Run { object, ..self.runs[index] };
                    written += 1;
                }
            }
            read = std::mem::replace(end, written);
        }
        self.runs.truncate(written);
    }

    /// Fills each object with its `value`, shifted by an offset.
    pub fn paint<T: Copy>(
        &self,
        plane: &mut Plane<T>,
        (left, top): (usize, usize),
        value: impl Fn(usize) -> T,
    ) {
        self.runs()
            .for_each(|(y, run)| plane.row_mut(top + y)[left..][run.columns()].fill(value(run.object())));
    }
}
