//! The work on the slices that comes before any tuning, kept so that a stroke does not repeat it.

use std::rc::Rc;

use super::polarity::objects_are_bright;
use super::stimulus::{Calibration, Scene};
use super::survey::{Octave, Survey};
use crate::Result;
use crate::segment::slices::{Slices, Tones};

/// Scenes, each with the number of its slice.
type Scenes = Vec<(usize, Rc<Scene>)>;

/// What has been learnt of the slices that no stroke or setting changes.
#[derive(Default)]
pub struct Memo {
    survey: Option<Survey>,
    polarity: Option<bool>,
    /// The scenes that were last tuned on, with their polarity and their slices.
    scenes: Option<(bool, Calibration, Scenes)>,
}

impl Memo {
    pub(super) async fn survey(&mut self, slices: &mut Slices) -> Result<Survey> {
        let grey = slices.grey(slices.by_contrast[0]).await?;
        Ok(*self.survey.get_or_insert_with(|| Survey::of(&grey, Tones::new(slices.range, true))))
    }

    /// Whether objects are bright, judged on the slice of highest contrast.
    pub async fn polarity(&mut self, slices: &mut Slices) -> Result<bool> {
        let (survey, grey) = (self.survey(slices).await?, slices.grey(slices.by_contrast[0]).await?);
        let octave = || Octave::new(&grey.plane, Tones::new(slices.range, true), survey.scale);
        Ok(*self.polarity.get_or_insert_with(|| objects_are_bright(&octave(), &survey)))
    }

    /// The scenes of the given slices, of which the first is that of highest contrast.
    pub(super) async fn scenes(
        &mut self,
        slices: &mut Slices,
        bright: bool,
        wanted: &[usize],
    ) -> Result<(Calibration, Scenes)> {
        let (survey, tones) = (self.survey(slices).await?, Tones::new(slices.range, bright));
        let (calibration, mut scenes) = match self.scenes.take().filter(|kept| kept.0 == bright) {
            Some((_, calibration, scenes)) => (calibration, scenes),
            None => {
                let octave = Octave::new(&slices.grey(wanted[0]).await?.plane, tones, survey.scale);
                let calibration = Calibration::of(&octave, &survey);
                (calibration, vec![(wanted[0], Rc::new(Scene::new(octave, calibration)))])
            }
        };
        scenes.retain(|(slice, _)| wanted.contains(slice));
        for &slice in wanted {
            if scenes.iter().all(|(kept, _)| *kept != slice) {
                let octave = Octave::new(&slices.grey(slice).await?.plane, tones, survey.scale);
                scenes.push((slice, Rc::new(Scene::new(octave, calibration))));
            }
        }
        scenes.sort_by_key(|(slice, _)| wanted.iter().position(|wanted| wanted == slice));
        self.scenes = Some((bright, calibration, scenes.clone()));
        Ok((calibration, scenes))
    }
}
