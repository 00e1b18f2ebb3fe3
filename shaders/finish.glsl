// The one pass at full size: lays the sparks' trails over the mist, and colours the sum.

#include "lib/trail.glsl"
#include "lib/colour.glsl"

uniform sampler2D mist;
uniform vec2 texel;
vec2 pitch = HELD(texel);

#if PACKED
uvec4
#else
vec4
#endif
shade(ivec2 pixel) {
    vec2 under = textureLod(mist, (vec2(pixel) + 0.5) * pitch, 0.0).xy;
    return colour_of(take_trail(pixel) + under, vec2(pixel));
}
