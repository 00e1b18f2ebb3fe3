// All that lies under the sparks: the dust's trails, and under those the glow.

#include "lib/trail.glsl"
#include "lib/under.glsl"

uniform float glow;

vec4 shade(ivec2 pixel) {
    return vec4(take_trail(pixel) / float(DUST_GAIN) + glow * under_at(pixel), 0.0, 0.0);
}
