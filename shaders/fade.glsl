// The OpenGL 3.3 path: trails are multiplied by this, through blending.

uniform float keep;

vec4 shade(ivec2 pixel) { return vec4(keep); }
