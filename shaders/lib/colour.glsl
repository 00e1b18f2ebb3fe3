// From sums to light, and from light to the screen. Light is the square of a screen value.

uniform sampler2D ramp;  // 256 x 1: the palette, from cold to hot
uniform float exposure;

vec3 colour_of(vec2 sums) {
    int heat = int(min(255.0, 255.0 * sums.y / (sums.x + 1e-6)));
    return texelFetch(ramp, ivec2(heat, 0), 0).rgb * (sums.x * exposure);
}

// Rivers are a hundred times brighter than the rest. Taking the root of the excess keeps their
// hue and their threads, and only then do they pale toward a white that they never reach.
vec3 developed(vec3 light) {
    float level = dot(light, vec3(0.35, 0.45, 0.2));
    float squeeze = inversesqrt(1.0 + 0.6 * level);
    level *= squeeze;
    light = light * squeeze + 0.09 * level * level;
    light *= 1.0 + 0.6 * light;
    return sqrt(light / (1.0 + light));
}

// Under half a step of 8 bits either way, so black stays black.
float dither(vec2 pixel) {
    return (fract(dot(pixel, vec2(0.7548777, 0.5698403))) - 0.5) * (0.98 / 255.0);
}
