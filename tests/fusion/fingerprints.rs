//! Figures from the NSCT toolbox of da Cunha, Zhou and Do, for the image
//! x[r, c] = (3r² + 5c² + 7rc + 11r + 13c + 17) mod 251.

use pulselab::transform::{DirectionalFilters, PyramidFilters};

pub struct Fingerprint {
    pub pyramid: PyramidFilters,
    pub directional: DirectionalFilters,
    pub levels: &'static [u8],
    pub size: (usize, usize),
    /// Each subband's L2 norm, and its value at row 40, column 51.
    pub subbands: &'static [(f32, f32)],
    /// The same for the inverse, after zeroing sample (r, c) of subband k where r + 2c + k divides by 3.
    pub masked_inverse: (f32, f32),
}

#[rustfmt::skip]
pub const FINGERPRINTS: &[Fingerprint] = &[
    Fingerprint {
        pyramid: PyramidFilters::NineSeven,
        directional: DirectionalFilters::Pkva,
        levels: &[0, 1, 3],
        size: (100, 81),
        subbands: &[
            (11272.66, 129.234), (1330.46, 1.060), (1897.43, -0.847), (2268.27, -0.880), (1657.89, 2.121),
            (2076.65, 2.493), (2066.65, -2.977), (2350.10, 35.020), (2180.90, -34.447), (2053.79, -71.505),
            (2053.94, 16.525), (2655.70, -15.844),
        ],
        masked_inverse: (8664.52, 42.475),
    },
    Fingerprint {
        pyramid: PyramidFilters::Maxflat,
        directional: DirectionalFilters::Dmaxflat7,
        levels: &[0, 1, 3],
        size: (100, 81),
        subbands: &[
            (11273.61, 129.986), (1304.75, 2.685), (1901.54, -0.250), (2011.83, -6.610), (1896.37, 0.356),
            (2074.59, 2.403), (1995.22, 1.439), (2080.27, 38.885), (2035.41, -44.955), (2023.77, -63.600),
            (1970.09, 4.326), (2035.01, -13.412),
        ],
        masked_inverse: (8664.70, 43.697),
    },
    Fingerprint {
        pyramid: PyramidFilters::NineSeven,
        directional: DirectionalFilters::Pkva,
        levels: &[4],
        size: (100, 81),
        subbands: &[
            (11694.14, 123.988), (1368.11, 9.420), (995.95, -10.045), (1468.13, 4.124), (1534.04, -0.734),
            (1077.00, 10.825), (1812.26, -15.470), (900.56, 20.468), (2225.93, 22.763), (1746.44, -27.292),
            (1366.83, -10.674), (1431.81, -15.581), (1543.02, -61.950), (1102.86, -12.159), (1789.23, 31.809),
            (1239.24, 18.572), (2415.69, -37.640),
        ],
        masked_inverse: (8669.69, 45.216),
    },
    Fingerprint {
        pyramid: PyramidFilters::Maxflat,
        directional: DirectionalFilters::Dmaxflat7,
        levels: &[4],
        size: (100, 81),
        subbands: &[
            (11677.53, 124.948), (1604.86, 3.573), (1002.56, -3.660), (1614.71, 1.352), (1300.70, -0.103),
            (1196.09, 10.129), (1600.31, -11.561), (1059.52, 27.148), (1796.88, 22.057), (1733.47, -37.667),
            (1056.75, -13.766), (1544.47, -20.391), (1308.43, -49.392), (1208.04, -19.821), (1559.20, 22.559),
            (1078.39, 10.363), (1730.63, -26.908),
        ],
        masked_inverse: (8676.16, 48.271),
    },
    Fingerprint {
        pyramid: PyramidFilters::NineSeven,
        directional: DirectionalFilters::Pkva,
        levels: &[0, 1, 3, 4, 4],
        size: (160, 141),
        subbands: &[
            (18801.12, 125.199), (524.35, 3.367), (602.58, 0.259), (1022.87, 3.769), (521.87, -0.765),
            (772.09, 0.378), (938.21, 0.944), (691.06, 1.716), (927.79, -0.174), (939.87, -4.678),
            (1044.66, 1.563), (1141.79, 5.666), (958.95, -0.860), (748.81, 0.882), (1444.32, -0.068),
            (1116.76, -3.531), (731.84, 2.374), (1897.10, -5.947), (943.71, 2.203), (1148.47, 5.110),
            (1257.16, -1.458), (1328.21, 2.598), (1495.38, -14.673), (1153.99, -5.581), (803.71, 0.352),
            (1851.22, 15.182), (1408.46, 4.885), (1508.76, -2.889), (2372.38, 9.421), (1749.95, -10.028),
            (2410.03, 4.267), (2468.34, -0.551), (1828.50, 10.942), (2986.74, -15.481), (1524.72, 20.435),
            (3660.01, 22.779), (2947.53, -27.278), (2366.98, -10.430), (2418.67, -15.591), (2449.60, -61.935),
            (1914.96, -12.167), (2944.26, 31.678), (2126.11, 18.574), (4055.42, -37.391),
        ],
        masked_inverse: (14473.42, 44.884),
    },
];
