// A layer that is COARSE times smaller than a pass's target, spread smoothly over it.
//
// A filtered fetch is dear on a software renderer. There, a pass works in tiles of TILE × TILE
// pixels that each lie between the same four texels, which are fetched once.

uniform sampler2D under;

#if TILE > 1
vec2 corners[4];
ivec2 first_between;  // the first pixel that lies between them

void enter_tile(ivec2 tile) {
    ivec2 first = (tile + COARSE - COARSE / 2) / COARSE - 1, last = textureSize(under, 0) - 1;
    first_between = first * COARSE + COARSE / 2;
    for (int i = 0; i < 4; i++) {
        corners[i] = texelFetch(under, clamp(first + ivec2(i & 1, i >> 1), ivec2(0), last), 0).xy;
    }
}

vec2 under_at(ivec2 pixel) {
    vec2 q = (vec2(pixel - first_between) + (COARSE % 2 == 0 ? 0.5 : 0.0)) / float(COARSE);
    return mix(mix(corners[0], corners[1], q.x), mix(corners[2], corners[3], q.x), q.y);
}
#elif COARSE == 1
vec2 under_at(ivec2 pixel) { return texelFetch(under, pixel, 0).xy; }
#else
vec2 under_at(ivec2 pixel) {
    return textureLod(under, (vec2(pixel) + 0.5) / vec2(COARSE * textureSize(under, 0)), 0.0).xy;
}
#endif
