// A blur along one axis, at two scales at once: a bright core with a long skirt.

uniform sampler2D source;
uniform vec2 texel;
uniform vec2 axis;

vec2 pair(vec2 at, float pixels) {
    vec2 offset = axis * texel * pixels;
    return textureLod(source, at - offset, 0.0).xy + textureLod(source, at + offset, 0.0).xy;
}

vec4 shade(ivec2 pixel) {
    vec2 at = (vec2(pixel) + 0.5) * texel;
    return vec4(0.245 * pair(at, 0.65) + 0.125 * pair(at, 2.4) + 0.068 * pair(at, 4.4)
                + 0.04 * pair(at, 6.4) + 0.022 * pair(at, 8.4), 0.0, 0.0);
}
