//! Image fusion: the method of Qu et al. (2008), and presets for focus stacks and sensor pairs.
