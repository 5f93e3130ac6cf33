// The one sampler. It blends between texels and levels, and repeats.

var smoothly: sampler;
