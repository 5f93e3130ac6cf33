//! What a caller calls the options that errors and warnings name.

macro_rules! option_names {
    ($($keyword:ident = $flag:literal,)*) => {
        /// A message takes an option's name from here, so that it reads as its user would write it.
        #[derive(Debug, PartialEq, Eq)]
        pub struct OptionNames {
            $(#[doc = $flag] pub $keyword: &'static str,)*
        }

        impl OptionNames {
            /// As on a command line.
            pub const FLAGS: Self = Self { $($keyword: $flag,)* };
            /// As a function's keyword arguments.
            pub const KEYWORDS: Self = Self { $($keyword: stringify!($keyword),)* };
        }
    };
}

option_names! {
    count = "--count", seed = "--seed", set = "--set", resume = "--resume",
    init = "--init", frame = "--frame", columns = "--columns", trust_tracks = "--trust-tracks",
    fps = "--fps", wrap = "--wrap", link_distance = "--link",
    steps = "--steps", every = "--every", max_megabytes = "--max-megabytes",
    size = "--size", shutter = "--shutter", quality = "--quality",
    vary = "--vary", seeds = "--seeds", burn_in = "--burn-in", shard = "--shard",
    series = "--series", pairs = "--pairs", bin = "--bin", reach = "--reach", plot = "--plot",
    out = "--out", events = "--events", metrics = "--metrics", trajectory = "--trajectory", unwrap = "--unwrap",
    checkpoint = "--checkpoint", checkpoint_every = "--checkpoint-every",
}

impl Default for &'static OptionNames {
    fn default() -> Self {
        &OptionNames::FLAGS
    }
}
