// Runs a pass's shade() on every pixel, on OpenGL 3.3.

out vec4 result;

void main() { result = shade(ivec2(gl_FragCoord.xy)); }
