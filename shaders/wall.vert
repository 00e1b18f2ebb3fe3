// Four quads a solid cell: each quarter lies between four cell centres.

#include "lib/screen.glsl"
#include "lib/walls.glsl"
#include "lib/colour.glsl"

uniform vec4 grid;  // the picture's origin, and one cell's extent, in pixels
uniform sampler2D halo;
in vec2 solid;      // column and row
out vec2 q;
flat out vec4 heights;
out vec3 edge_colour;

void main() {
    int quarter = (gl_VertexID / 6) & 3;
    vec2 side = vec2(quarter & 1, quarter >> 1);
    vec2 at = solid + 0.5 * (side + corner());
    vec2 first = solid + side - 1.0;
    heights = heights_from(ivec2(first));
    q = at - 0.5 - first;
    vec2 pixel = grid.xy + at * grid.zw;
    gl_Position = clip_position(pixel);
    vec2 beside = textureLod(halo, pixel / screen, 0.0).xy;
    edge_colour = colour_of(vec2(0.8, 0.16) + 12.0 * beside, vec2(0.0)).rgb;
}
