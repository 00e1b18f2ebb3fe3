// A wall is a slab of dark glass whose edge catches the light of the flow beside it.

#include "lib/walls.glsl"
#include "lib/colour.glsl"

uniform vec4 grid;
uniform float rim;  // pixels
uniform float opacity;
in vec2 q;
flat in vec4 heights;
in vec3 edge_colour;
out vec4 colour;

void main() {
#if CORE
    colour = vec4(0.0, 0.0, 0.0, opacity);
#else
    float depth = -wall_distance(q, heights), pixels = depth * grid.z;
    float edge = clamp(rim + 0.5 - pixels, 0.0, 1.0);
    float bevel = max(0.0, 1.0 - depth / BEVEL);
    vec3 lit = edge_colour * mix(0.17 * bevel * bevel, 0.9, edge);
    colour = vec4(lit + grain(gl_FragCoord.xy), opacity * clamp(pixels + 0.5, 0.0, 1.0));
#endif
}
