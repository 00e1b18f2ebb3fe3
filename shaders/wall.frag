// A wall is a slab of dark stone whose edge catches the light of the flow beside it.

#include "lib/walls.glsl"
#include "lib/colour.glsl"

uniform sampler2D halo;
uniform vec4 grid;
uniform vec2 screen;
uniform float rim;  // pixels
uniform float opacity;
uniform vec3 stone;
in vec2 q;
flat in vec4 heights;
out vec4 colour;

void main() {
    float depth = -wall_distance(q, heights), pixels = depth * grid.z;
    vec3 beside = textureLod(halo, gl_FragCoord.xy / screen, 0.0).rgb;
    float edge = clamp(rim + 0.5 - pixels, 0.0, 1.0);
    float bevel = max(0.0, 1.0 - 5.0 * depth);
    vec3 light = stone * (0.0035 + 0.09 * edge) + beside * (0.05 * bevel * bevel * bevel + 4.0 * edge);
    colour = vec4(developed(light) + dither(gl_FragCoord.xy), opacity * clamp(pixels + 0.5, 0.0, 1.0));
}
