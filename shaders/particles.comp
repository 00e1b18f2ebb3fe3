// The compute path: moves particles and adds their strokes to the trails, in one go.

#include "lib/particle.glsl"
#include "lib/stroke.glsl"
#include "lib/trail.glsl"

layout(local_size_x = GROUP) in;
uniform uint count;

// An image, since a software renderer stalls on each lane that it loads from a buffer.
layout(rg32ui, binding = 1) uniform uimage2D states;
#define PLACE(n) ivec2(INDEX(n) % uint(ROW), INDEX(n) / uint(ROW))
#define LOAD(n) state[n] = imageLoad(states, PLACE(n)).xy;
#define STORE(n) imageStore(states, PLACE(n), state[n].xyxy);

#if SMOOTH
// Loops test at their end, since a software renderer runs a whole turn even to leave at its top.
void lay(Stroke stroke, int n) {
    Band band = band_of(stroke.tail, stroke.head);
    float u = floor(band.middle.x - band.reach);
    float last = stroke.light > 0.0 ? band.middle.x + band.reach : u;
    do {
        vec2 slice = column(band, u);
        float v = floor(slice.y - 0.5 * width);
        do {
            stroke.luck += 0x9E3779B1u;
            ivec2 pixel = ivec2(band.steep ? vec2(v, u) : vec2(u, v));
            float light = stroke.light * slice.x * across(slice.y, v);
            if (add_light(pixel, light, stroke.heat, stroke.luck)) flag_overflow(pixel);
        } while (++v < slice.y + 0.5 * width);
    } while (++u < last);
}

void settle() {}
#else
// A software renderer pays even for a branch that is not taken, so four grains share one.
ivec2 grains[4];
int spilt = 0;  // a bit for each

void lay(Stroke stroke, int n) {
    grains[n] = ivec2(grain(stroke));
    spilt |= int(add_light(grains[n], stroke.light, stroke.heat, stroke.luck)) << n;
}

void settle() {
    do {
        ivec2 pixel = (spilt & 1) != 0 ? grains[0] : (spilt & 2) != 0 ? grains[1]
                      : (spilt & 4) != 0 ? grains[2] : grains[3];
        if (spilt != 0) flag_overflow(pixel);
    } while ((spilt &= spilt - 1) != 0);
}
#endif

// A software renderer pays dearly to start an invocation, so there each has many particles. It
// also stalls at each atomic add, so it moves several grains before it lays any.
#if SOFTWARE && !SMOOTH
#define TOGETHER(STEP) STEP(0) STEP(1) STEP(2) STEP(3)
const int STRIDE = 4 * GROUP;
#else
#define TOGETHER(STEP) STEP(0)
const int STRIDE = GROUP;
#endif
#define INDEX(n) (first + uint(n * GROUP))
#define MOVE(n) stroke[n] = advance(INDEX(n), state[n]);
#define LAY(n) stroke[n].light *= float(INDEX(n) < count); lay(stroke[n], n);

void main() {
    uint first = gl_WorkGroupID.x * uint(GROUP * EACH) + gl_LocalInvocationID.x;
    uint end = min(count, first + uint(GROUP * EACH));
    uvec2 state[4];
    Stroke stroke[4];
    do {
        TOGETHER(LOAD) TOGETHER(MOVE) TOGETHER(STORE) TOGETHER(LAY)
        settle();
    } while ((first += uint(STRIDE)) < end);
}
