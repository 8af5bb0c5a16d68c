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
    /// What the survey saw, with bright objects high, until the first scene is made of it.
    octave: Option<Octave>,
    polarity: Option<bool>,
    /// The scenes that were last tuned on, with their polarity and their slices.
    scenes: Option<(bool, Calibration, Scenes)>,
}

impl Memo {
    pub(super) async fn survey(&mut self, slices: &mut Slices) -> Result<Survey> {
        if let Some(survey) = self.survey {
            return Ok(survey);
        }
        let (grey, tones) = (slices.grey(slices.by_contrast[0]).await?, Tones::new(slices.range, true));
        let whole = Octave::new(&grey.plane, tones, 1);
        let survey = *self.survey.insert(Survey::of(&grey, tones, &whole));
        self.octave = Some(whole.reduced(survey.scale));
        Ok(survey)
    }

    /// The slice of highest contrast, at the working scale.
    async fn take_octave(&mut self, slices: &mut Slices, bright: bool) -> Result<Octave> {
        let scale = self.survey(slices).await?.scale;
        let octave = match self.octave.take() {
            Some(octave) => octave,
            None => {
                let grey = slices.grey(slices.by_contrast[0]).await?;
                Octave::new(&grey.plane, Tones::new(slices.range, true), scale)
            }
        };
        Ok(if bright { octave } else { octave.inverted() })
    }

    /// Frees what only a scene would need.
    pub fn shrink(&mut self) {
        self.octave = None;
    }

    /// Whether objects are bright, judged on the slice of highest contrast.
    pub async fn polarity(&mut self, slices: &mut Slices) -> Result<bool> {
        if let Some(bright) = self.polarity {
            return Ok(bright);
        }
        let (survey, octave) = (self.survey(slices).await?, self.take_octave(slices, true).await?);
        let bright = *self.polarity.insert(objects_are_bright(&octave, &survey));
        self.octave = self.scenes.is_none().then_some(octave);
        Ok(bright)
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
                let octave = self.take_octave(slices, bright).await?;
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
