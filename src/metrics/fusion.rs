//! Mutual information and Q^AB/F.
