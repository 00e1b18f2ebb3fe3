// Carries the dust's trails on, colours them and adds the glow: all that lies under the sparks.

#include "lib/trail.glsl"
#include "lib/colour.glsl"

uniform sampler2D halo;
uniform vec2 texel;
uniform float glow;

void shade(ivec2 pixel, out vec4 light, out vec4 kept) {
    vec2 sums = next_trail(pixel);
    kept = vec4(sums, 0.0, 0.0);
    vec3 haze = textureLod(halo, (vec2(pixel) + 0.5) * texel, 0.0).rgb;
    light = vec4(colour_of(sums) + glow * haze, 0.0);
}
