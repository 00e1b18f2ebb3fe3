#include "lib/screen.glsl"

uniform vec4 place;  // top left corner and extent, in pixels
out vec2 uv;

void main() {
    uv = corner();
    gl_Position = clip_position(place.xy + uv * place.zw);
}
