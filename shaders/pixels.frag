// Runs a pass's shade() on every pixel, on OpenGL 3.3.

layout(location = 0) out vec4 first;
#if OUTPUTS > 1
layout(location = 1) out vec4 second;
#else
vec4 second;
#endif

void main() { shade(ivec2(gl_FragCoord.xy), first, second); }
