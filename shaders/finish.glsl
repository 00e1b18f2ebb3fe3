// The one pass at full size: carries the sparks' trails on, lays them over the mist, and develops.

#include "lib/trail.glsl"
#include "lib/colour.glsl"

uniform sampler2D mist;
uniform vec2 texel;

void shade(ivec2 pixel, out vec4 shown, out vec4 kept) {
    vec2 sums = next_trail(pixel);
    kept = vec4(sums, 0.0, 0.0);
    vec3 under = textureLod(mist, (vec2(pixel) + 0.5) * texel, 0.0).rgb;
    shown = vec4(developed(colour_of(sums) + under) + dither(vec2(pixel)), 1.0);
}
