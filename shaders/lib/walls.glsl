// Walls as one rounded shape, so that the flow bends round the very outline that is drawn.
//
// Between the centres of four cells, the shape is the union of a block on each centre, a bridge
// between each two, and a plug in the middle. Each is as large as its lowest wall is high.

#include "lib/texels.glsl"

TEXELS(rgba32f) cells;  // per cell: flow x and y, wall height, light

const float BEVEL = 0.14;  // how far into a wall its edge's light reaches
const float HALF = 0.47;   // of a whole wall's width

vec4 cell(ivec2 at) { return texel_of(cells, clamp(at, ivec2(0), size_of(cells) - 1)); }

// The heights at `first` and at the cells to its right, below it, and diagonally on.
vec4 heights_from(ivec2 first) {
    return vec4(cell(first).z, cell(first + ivec2(1, 0)).z,
                cell(first + ivec2(0, 1)).z, cell(first + 1).z);
}

vec4 half_block(vec4 heights) { return HALF * heights * (2.0 - heights); }

// Signed distances to four rounded boxes; `x` and `y` are the distances beyond their sides.
vec4 boxes(vec4 x, vec4 y, vec4 height) {
    vec4 radius = 0.13 * height;
    x += radius;
    y += radius;
    vec4 out_x = max(x, 0.0), out_y = max(y, 0.0);
    vec4 absent = max(1.0 - 6.0 * height, 0.0);
    return sqrt(out_x * out_x + out_y * out_y) + min(max(x, y), 0.0) - radius + absent;
}

// In cells, and negative inside. `q` runs from 0 to 1 between the four centres.
float wall_distance(vec2 q, vec4 heights) {
    vec2 back = 1.0 - q, off = abs(q - 0.5);
    vec4 block = half_block(heights);
    vec4 blocks = boxes(vec4(q.x, back.x, q.x, back.x) - block,
                        vec4(q.y, q.y, back.y, back.y) - block, heights);
    vec4 lower = min(heights.xzxy, heights.ywzw);
    vec4 bridges = boxes(off.xxyy - 0.5 - HALF * lower,
                         vec4(q.y, back.y, q.x, back.x) - half_block(lower), lower);
    float lowest = min(lower.x, lower.y);
    float plug = max(off.x, off.y) - 0.5 - 0.4 * lowest + max(1.0 - 6.0 * lowest, 0.0);
    vec4 nearest = min(blocks, bridges);
    return min(min(min(nearest.x, nearest.y), min(nearest.z, nearest.w)), plug);
}
