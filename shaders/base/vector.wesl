// Vectors of the world's dimensions. All that differs between two and three is in the modules chosen here.
//
// IS_3D: whether the world has three dimensions.

@if(IS_3D) @publish
import package::base::vector3::{
    DIMENSIONS, Axes, Vector, axes_in, bits_of, largest, morton, narrow, perpendicular, scatter, widen,
};
@if(!IS_3D) @publish
import package::base::vector2::{
    DIMENSIONS, Axes, Vector, axes_in, bits_of, largest, morton, narrow, perpendicular, scatter, widen,
};
