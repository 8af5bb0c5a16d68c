//! The firing counts that choose between coefficients (Qu et al. eq. 2 and 3).
