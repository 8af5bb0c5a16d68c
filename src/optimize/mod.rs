//! Optimisers for any function of a box. They know nothing of images.
