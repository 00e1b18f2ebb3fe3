#include "lib/screen.glsl"

void main() { gl_Position = vec4(corner() * 4.0 - 1.0, 0.0, 1.0); }
