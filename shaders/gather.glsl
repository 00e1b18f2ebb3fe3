// Shrinks the dust's trails to the glow's size, in colour.

#include "lib/colour.glsl"

uniform sampler2D trail;
uniform vec2 texel;  // one pixel of the glow, as a share of the screen
uniform int taps;    // along each side; one tap averages 2 x 2 pixels

void shade(ivec2 pixel, out vec4 light, out vec4 unused) {
    vec2 sums = vec2(0.0);
    for (int y = 0; y < taps; y++) {
        for (int x = 0; x < taps; x++) {
            sums += textureLod(trail, (vec2(pixel) + (vec2(x, y) + 0.5) / float(taps)) * texel, 0.0).xy;
        }
    }
    vec3 colour = colour_of(sums / float(taps * taps));
    // One very bright pool must not flood the screen.
    light = vec4(colour * inversesqrt(1.0 + 0.1 * dot(colour, vec3(1.0))), 0.0);
}
