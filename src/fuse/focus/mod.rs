//! The `focus` preset. Frames are read twice and never held together: once to find the sharpest
//! at each place, and once to blend them.

mod analysis;
pub(crate) mod blend;
mod depth;
mod exposure;
pub(crate) mod survey;

use analysis::{Analysis, analyse};
use blend::{Choice, Cut};
use futures_util::TryStreamExt;
pub(super) use survey::Surveyor;

use super::geometry::Map;
use super::input::{Input, common_size, unify};
use super::layers::Origins;
use super::{FocusOptions, Fused, patch};
use crate::Result;
use crate::host::{self, Stage};
use crate::raster::{Layout, Rectangle};

/// Sharpness from this up is certain.
const CERTAIN: f32 = 0.4;

/// A stack after its first pass.
pub(super) struct Stack {
    analysis: Analysis,
    layout: Layout,
}

impl Stack {
    pub async fn analyse(
        mut inputs: Vec<Input>,
        options: &FocusOptions,
        surveyor: &Surveyor,
    ) -> Result<Self> {
        let size = common_size(
            inputs.iter().map(|input| &input.frame),
            "The frames of a focus stack need one size.",
        )?;
        let layout = unify(&mut inputs, size, false);
        let mut analysis = analyse(inputs.clone(), options, surveyor, 0).await?;
        if analysis.ranking.len() == 1 && inputs.len() > 2 {
            analysis = analyse(inputs, options, surveyor, 1).await?;
        }
        Ok(Self { analysis, layout })
    }

    pub fn is_from_one_sensor(&self) -> bool {
        self.analysis.likeness >= super::align::ONE_SENSOR
    }

    pub async fn blend(self, is_viewed: bool) -> Result<Fused> {
        let Analysis { mut inputs, ranking, contest, yardstick, common, .. } = self.analysis;
        let block = survey::block_for(self.layout.size());
        let crop = common.unwrap_or(Rectangle::whole(self.layout.size()));
        let size = crop.size();
        exposure::centre_gains(&mut inputs);
        for input in &mut inputs {
            input.to_frame = Map::shift(crop.x as f64, crop.y as f64).then(&input.to_frame);
        }
        let blocks = |pixels: std::ops::Range<usize>| pixels.start / block..pixels.end.div_ceil(block);
        let (columns, rows) = (blocks(crop.columns()), blocks(crop.rows()));
        let choice = Choice {
            winners: contest.winners.crop(columns.clone(), rows.clone()),
            confidence: contest.best.crop(columns, rows).map(|best| (255.0 * best / CERTAIN) as u8),
            block,
        };
        drop(contest);

        Stage::Fusing.report(0, ranking.len());
        let mut has_won = [false; 256];
        choice.winners.data.iter().for_each(|&rank| has_won[usize::from(rank)] = true);
        let ranks: Vec<usize> = (1..ranking.len()).filter(|&rank| has_won[rank]).collect();
        let cut = |&rank: &usize| Cut {
            input: inputs[ranking[rank]].clone(),
            rank: rank as u8,
            choice: choice.clone(),
            size,
        };
        let layout = Layout { width: size.0, height: size.1, ..self.layout };
        let mut cuttings = host::in_order(ranks.iter().map(cut), 3 * layout.bytes());
        // Read here, since sending a whole frame takes two more copies of it.
        let base = inputs[ranking[0]].placed(size).await?;
        let placed_reference = is_viewed.then(|| base.clone());
        // The reference frame may lack the colour that others have, or have an alpha that they lack.
        let (mut image, mut done) = (patch::convert(base, layout), 0);
        while let Some(cutting) = cuttings.try_next().await? {
            cutting.lay_over(&mut image, block, yardstick.grain);
            done += 1;
            Stage::Fusing.report(done, ranks.len());
        }
        drop(cuttings);

        let depth = Origins { winners: choice.winners.map(|rank| ranking[usize::from(rank)] as u8), block };
        Ok(Fused {
            image,
            inputs,
            reference: ranking[0],
            placed_reference,
            aligned: common.is_some(),
            depth: Some(depth),
        })
    }
}
