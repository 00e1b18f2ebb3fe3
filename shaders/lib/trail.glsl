// Trails are the running mean of the sums, so brightness does not depend on the frame rate.

#include "lib/sums.glsl"

uniform sampler2D trail;
uniform float fade;  // the share of a trail that one frame replaces

vec2 next_trail(ivec2 pixel) {
    vec2 old = texelFetch(trail, pixel, 0).xy;
    return mix(old, take_sums(pixel, old), fade);
}
