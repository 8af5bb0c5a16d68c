//! Segmentation: the method of Li et al. (2013), and presets that follow real outlines.
