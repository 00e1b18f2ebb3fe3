// The compute path: moves particles and adds their strokes to the trails, in one go.

#include "lib/particle.glsl"
#include "lib/stroke.glsl"
#include "lib/trail.glsl"

layout(local_size_x = GROUP) in;
layout(std430, binding = 0) buffer Particles { vec4 states[]; };
uniform uint count;

#if SMOOTH
// Loops test at their end, since a software renderer runs a whole turn even to leave at its top.
void lay(Stroke stroke) {
    Band band = band_of(stroke.tail, stroke.head);
    float u = floor(band.middle.x - band.reach);
    float last = stroke.light > 0.0 ? band.middle.x + band.reach : u;
    do {
        vec2 slice = column(band, u);
        float v = floor(slice.y - 0.5 * width);
        do {
            stroke.luck += 0x9E3779B1u;
            add_light(ivec2(band.steep ? vec2(v, u) : vec2(u, v)),
                      stroke.light * slice.x * across(slice.y, v), stroke.heat, stroke.luck);
        } while (++v < slice.y + 0.5 * width);
    } while (++u < last);
}
#else
void lay(Stroke stroke) { add_light(ivec2(grain(stroke)), stroke.light, stroke.heat, stroke.luck); }
#endif

void main() {
    // Several particles an invocation: starting one is costly on a software renderer.
    uint index = gl_WorkGroupID.x * uint(GROUP * EACH) + gl_LocalInvocationID.x;
    for (uint end = min(count, index + uint(GROUP * EACH)); index < end; index += uint(GROUP)) {
        vec4 state = states[index];
        Stroke stroke = advance(index, state);
        states[index] = state;
        lay(stroke);
    }
}
