// One frame's two sums for each pixel: light, and light times heat.

#if COMPUTE
// Both ride in one integer, so that one atomic add lays a sample down:
//   bits 16..31  light, in 1/UNITS of ordinary brightness
//   bits 1..15   light times heat, in half as fine a unit
//   bit 0        the light has overflowed. No add touches this bit.
// Integer sums do not depend on their order, so the same frame gives the same pixels.
layout(r32ui, binding = 2) uniform uimage2D sums;
const float UNITS = 48.0;

// Rounds at random with `luck`, so that samples far below one unit still add up rightly.
void add_light(ivec2 pixel, float light, float heat, uint luck) {
    float whole = floor(min(light * UNITS, 65534.0) + float(int(luck) & 255) / 256.0 + 1.0 / 512.0);
    float warm = whole * heat * 0.5 + float(int(luck >> 8) & 255) / 256.0;
    uint sample_ = uint(int(whole)) << 16 | uint(int(warm)) << 1;
    if (imageAtomicAdd(sums, pixel, sample_) > ~sample_) imageAtomicOr(sums, pixel, 1u);
}

// Also empties the pixel for the next frame. An overflowed one keeps the heat of its `trail`.
vec2 take_sums(ivec2 pixel, vec2 trail) {
    uint both = imageLoad(sums, pixel).x;
    imageStore(sums, pixel, uvec4(0u));
    vec2 full = 65535.0 * vec2(1.0, trail.y / (trail.x + 1e-6));
    return ((both & 1u) == 1u ? full : vec2(int(both >> 16), int(both & 0xFFFEu))) / UNITS;
}
#else
uniform sampler2D sums;

vec2 take_sums(ivec2 pixel, vec2 trail) { return min(texelFetch(sums, pixel, 0).xy, 3e4); }
#endif
