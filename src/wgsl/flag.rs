//! The flags that a shader can be compiled with. Each module's opening comment says what those that it tests mean.

/// `@if` can test it, and takes it as off unless it has been set. A name that is not listed here is an error there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Flag(pub &'static str);

macro_rules! flags {
    ($($name:ident,)+) => {
        impl Flag {
            $(pub(crate) const $name: Self = Self(stringify!($name));)+
            pub(crate) const ALL: &[Self] = &[$(Self::$name),+];
        }
    };
}

flags! {
    // Of the step, and of a census.
    ADVANCES, BREAKS_TIES, COUNTS_FIRST, DODGES, ENSEMBLE, GETS_NEXT, GETS_SUMS, HAS_BLIND_ANGLE, HAS_DISTANCE_FIELDS,
    HAS_GROUND, HAS_OBSTACLES, HAS_OWN_RULE, IS_3D, IS_LARGE, IS_STEERED, OBSTACLES_MOVE, PERCHES, READS_FED, READS_PEERS, SAMPLES,
    SEEKS_NEAREST, SEEKS_OWN, SEES, SEPARATES, SEPARATION_AVERAGES, TURNS, WRITES_OTHERS, WRITES_STORE,
    // Of births, deaths and fields.
    AGES, BREEDS, CHANGES_FIELDS, COUNTS_MEALS, DEPOSITS, DIES, DIFFUSES, FALLS_TO_NEAREST, GROWS, LOOKS_UP_IDS, READS_AGE,
    READS_MEALS, READS_TAKEN, TAKES, TURNOVER,
    // Of pictures.
    CASTS_SHADOW, ENCODES, HAS_BANK, HAS_CUT_OUTS, HAS_FIELDS, HAS_GUIDES, HAS_HOST_DEPTH, HAS_LAKE, HAS_LAND, HAS_LENS,
    HAS_PANORAMA, HAS_SEA, HAS_SHADOWS, HAS_SKY, HAS_TEXTURES, HAS_TRAILS, HAS_WINGS, HOLDS_OUT, HOST_IS_MULTISAMPLED,
    IS_COLOURED, IS_INSPECTING, LINEAR_TARGET, LOOKS_VARY, MAPS_TONES, MIRRORED, SHOWS_ATTRIBUTE, SHOWS_FLOCK,
    SHOWS_SEA, SHOWS_SKY, SIZES_VARY, WRITES_DEPTH,
}
