//! The table of objects: sorted, paged, binned and written as CSV.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::objects::{MeasuredObject, measure};
use super::{Segmentation, SlicePixel};
use crate::error::check_range;
use crate::host::Stage;
use crate::{Error, ErrorCode, Result};

/// The table takes some hundred bytes an object, and its CSV twice that.
const MOST_OBJECTS: usize = 2_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum ObjectColumn {
    #[default]
    Id,
    Slice,
    Area,
    Perimeter,
    CentroidX,
    CentroidY,
    EquivalentDiameter,
    FeretDiameter,
    MinFeretDiameter,
    Circularity,
    MeanIntensity,
}

const CSV_COLUMNS: [(&str, ObjectColumn); 11] = [
    ("slice", ObjectColumn::Slice),
    ("id", ObjectColumn::Id),
    ("area", ObjectColumn::Area),
    ("perimeter", ObjectColumn::Perimeter),
    ("centroid_x", ObjectColumn::CentroidX),
    ("centroid_y", ObjectColumn::CentroidY),
    ("equivalent_diameter", ObjectColumn::EquivalentDiameter),
    ("feret_diameter", ObjectColumn::FeretDiameter),
    ("min_feret_diameter", ObjectColumn::MinFeretDiameter),
    ("circularity", ObjectColumn::Circularity),
    ("mean_intensity", ObjectColumn::MeanIntensity),
];

impl ObjectColumn {
    fn of(self, object: &MeasuredObject) -> f64 {
        match self {
            Self::Id => object.id as f64,
            // As people count pages.
            Self::Slice => (object.slice + 1) as f64,
            Self::Area => object.area,
            Self::Perimeter => object.perimeter,
            Self::CentroidX => object.centroid_x,
            Self::CentroidY => object.centroid_y,
            Self::EquivalentDiameter => object.equivalent_diameter,
            Self::FeretDiameter => object.feret_diameter,
            Self::MinFeretDiameter => object.min_feret_diameter,
            Self::Circularity => object.circularity,
            Self::MeanIntensity => object.mean_intensity,
        }
    }
}

/// A page of the sorted table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct ObjectQuery {
    pub sort_by: ObjectColumn,
    pub descending: bool,
    /// How many rows to skip.
    pub offset: usize,
    /// The most rows to give. Left out, all the rest.
    pub limit: Option<usize>,
}

/// Bin k counts the objects from `edges[k]` up to `edges[k + 1]`. Without objects both are empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Tsify)]
pub struct SizeHistogram {
    pub edges: Vec<f64>,
    pub counts: Vec<usize>,
}

pub struct Table {
    pixel: (f64, f64),
    rows: Vec<MeasuredObject>,
    /// The rows' indices, in the order that was last asked for.
    order: Vec<usize>,
    sorting: (ObjectColumn, bool),
}

impl Table {
    fn sorted(&mut self, query: &ObjectQuery) -> &[usize] {
        if self.sorting != (query.sort_by, query.descending) {
            self.sorting = (query.sort_by, query.descending);
            let sign = if query.descending { -1.0 } else { 1.0 };
            let keys: Vec<f64> = self.rows.iter().map(|row| sign * query.sort_by.of(row)).collect();
            self.order.sort_unstable_by(|&a, &b| keys[a].total_cmp(&keys[b]).then(a.cmp(&b)));
        }
        &self.order
    }
}

impl Segmentation<'_> {
    async fn table(&mut self) -> Result<&mut Table> {
        let (pixel, count) = (self.pixel(), self.count_before(self.slices.len()));
        if count > MOST_OBJECTS {
            let message = format!(
                "{count} objects are too many to measure: the most is {MOST_OBJECTS}. Drop the small ones."
            );
            return Err(Error::new(ErrorCode::TooLarge, message));
        }
        if let Some(table) = self.found.table.take().filter(|table| table.pixel == pixel) {
            return Ok(self.found.table.insert(table));
        }
        let mut rows = Vec::new();
        for (slice, objects) in
            self.found.objects.iter().enumerate().filter(|(_, found)| !found.extents.is_empty())
        {
            Stage::Measuring.report(slice, self.slices.len());
            let grey = self.slices.grey(slice).await?;
            measure(&mut rows, objects, &grey.plane, slice, self.slices.windows[slice], pixel);
        }
        Ok(self.found.table.insert(Table {
            pixel,
            rows,
            order: (0..count).collect(),
            sorting: Default::default(),
        }))
    }

    pub async fn objects(&mut self, query: &ObjectQuery) -> Result<Vec<MeasuredObject>> {
        let table = self.table().await?;
        table.sorted(query);
        let page = table.order.iter().skip(query.offset).take(query.limit.unwrap_or(usize::MAX));
        Ok(page.map(|&index| table.rows[index].clone()).collect())
    }

    /// Where an object is in the table as the query sorts it, counted from 0.
    pub async fn row_of(&mut self, id: usize, query: &ObjectQuery) -> Result<Option<usize>> {
        Ok(self.table().await?.sorted(query).iter().position(|index| index + 1 == id))
    }

    /// The object that covers a pixel.
    pub async fn object_at(
        &mut self,
        SlicePixel { slice, x, y }: SlicePixel,
    ) -> Result<Option<MeasuredObject>> {
        self.check_slice(slice)?;
        let index =
            self.slices.windows[slice].locate(x, y).and_then(|pixel| self.found.objects[slice].at(pixel));
        let Some(index) = index.map(|index| index + self.count_before(slice)) else { return Ok(None) };
        Ok(Some(self.table().await?.rows[index].clone()))
    }

    /// Counts the objects in `bins` equal bins between a column's extremes.
    pub async fn histogram(&mut self, column: ObjectColumn, bins: usize) -> Result<SizeHistogram> {
        check_range("bins", bins, 1..=1000)?;
        let rows = &self.table().await?.rows;
        let values = || rows.iter().map(|row| column.of(row));
        let Some((least, most)) = values().reduce(f64::min).zip(values().reduce(f64::max)) else {
            return Ok(SizeHistogram::default());
        };
        let bins = if most > least { bins } else { 1 };
        let width = (most - least) / bins as f64;
        let mut counts = vec![0; bins];
        values().for_each(|value| counts[(((value - least) / width) as usize).min(bins - 1)] += 1);
        Ok(SizeHistogram { edges: (0..=bins).map(|edge| least + edge as f64 * width).collect(), counts })
    }

    /// The whole table. The columns never vary, so a batch is one CSV with a header, then others without.
    pub async fn csv(&mut self, header: bool) -> Result<String> {
        let unit = self.unit();
        let names: Vec<String> = self.slices.frames.iter().map(|frame| frame.source.name.clone()).collect();
        let text = |text: &str| CsvCell::Text(text.into());
        let titles = ["file"].into_iter().chain(CSV_COLUMNS.map(|column| column.0)).chain(["unit"]);
        let rows = self.table().await?.rows.iter().map(|row| {
            let numbers = CSV_COLUMNS.map(|(_, column)| CsvCell::Number(column.of(row)));
            [text(&names[row.slice])].into_iter().chain(numbers).chain([text(&unit)]).collect()
        });
        Ok(to_csv(header.then(|| titles.map(text).collect()).into_iter().chain(rows)))
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Tsify)]
#[serde(untagged)]
pub enum CsvCell {
    Number(f64),
    Text(String),
}

/// Writes rows as CSV. Text that a spreadsheet would run as a formula gets an apostrophe before it.
pub fn to_csv(rows: impl IntoIterator<Item = Vec<CsvCell>>) -> String {
    let defuse = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for row in rows {
        let fields = row.into_iter().map(|cell| match cell {
            CsvCell::Number(number) => number.to_string(),
            // In many locales a spreadsheet also starts a cell after these.
            CsvCell::Text(text) => text.split_inclusive([';', '\t', '\r', '\n']).map(defuse).collect(),
        });
        writer.write_record(fields).expect("memory takes every write");
    }
    String::from_utf8(writer.into_inner().expect("memory takes every write")).expect("only text was written")
}
