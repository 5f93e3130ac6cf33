const PI = 3.1415927;
const TAU = 6.2831855;

// The f32 nearest to π is above it, and WGSL bounds the error of `sin` and `cos` only from -π to π.
const UNDER_PI = 3.1415925;
