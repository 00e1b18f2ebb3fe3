// All that lies under the sparks: the dust's trails, and the glow.

#include "lib/trail.glsl"

uniform sampler2D halo;
uniform vec2 texel;
vec2 pitch = HELD(texel);
uniform float glow;

vec4 shade(ivec2 pixel) {
    vec2 haze = textureLod(halo, (vec2(pixel) + 0.5) * pitch, 0.0).xy;
    return vec4(take_trail(pixel) / float(DUST_GAIN) + glow * haze, 0.0, 0.0);
}
