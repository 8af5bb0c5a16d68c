//! Reading, writing and showing files that these tests generate. DICOM and HEIC are in `tests/api`.

mod bad_input;
mod display;
mod reading;
mod support;
mod tiff_forms;
mod writing;
