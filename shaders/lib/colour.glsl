// From sums to a screen colour, through the table that develop.glsl makes.

const vec2 TABLE = vec2(512.0, 128.0);  // steps of brightness, and of heat
const float KNEE = 8.0;                 // steps are close below this much light, and wide above

uniform float exposure;

vec2 place_in_table(vec2 sums) {
    float light = sums.x * (exposure / KNEE) + 1e-12;
    return (TABLE - 1.0) * vec2(light * inversesqrt(light + light * light),
                                min(1.0, sums.y / (sums.x + 1e-6)));
}

// The light at a step of the table.
float light_of_step(float index) {
    float level = index * index / ((TABLE.x - 1.0) * (TABLE.x - 1.0));
    return KNEE * level / max(1.0 - level, 1e-3);
}

// 0..1, evenly spread over any few pixels.
float dither(vec2 pixel) { return fract(dot(pixel, vec2(0.7548777, 0.5698403))); }

// Under half a step of the screen either way, so that black stays black.
float grain(vec2 pixel) { return (dither(pixel) - 0.5) * 0.98 / (DEEP == 1 ? 65535.0 : 255.0); }

#if PACKED
// A software renderer takes longer to unpack and pack a colour than to work it out, so there the
// table's 8-bit entries go to the screen as they are.
layout(r32ui, binding = 3) readonly uniform uimage2D table;

uvec4 colour_of(vec2 sums, vec2 pixel) {
    return imageLoad(table, ivec2(place_in_table(sums) + 0.98 * dither(pixel)));
}
#else
uniform sampler2D table;

vec4 colour_of(vec2 sums, vec2 pixel) {
    vec3 colour = textureLod(table, (place_in_table(sums) + 0.5) / TABLE, 0.0).rgb;
    return vec4(colour + grain(pixel), 1.0);
}
#endif
