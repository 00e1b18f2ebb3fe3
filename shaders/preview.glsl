// Shrinks the canvas for the console, and turns it so that the top row is read first.
// There are TAPS along each side of a pixel, and a filtered tap covers two of the canvas's.

uniform sampler2D canvas;
uniform vec2 texel;

vec4 shade(ivec2 pixel) {
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < TAPS * TAPS; tap++) {
        vec2 at = (vec2(pixel) + (vec2(tap % TAPS, tap / TAPS) + 0.5) / float(TAPS)) * texel;
        sum += textureLod(canvas, vec2(at.x, 1.0 - at.y), 0.0).rgb;
    }
    return vec4(sum / float(TAPS * TAPS), 1.0);
}
