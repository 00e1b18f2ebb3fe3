// The OpenGL 3.3 path: moves particles by transform feedback, and leaves their strokes for stroke.vert.

#include "lib/particle.glsl"

in uvec2 state;
flat out uvec2 next;
out vec4 ends;
out vec2 load;

void main() {
    uvec2 moving = state;
    Stroke stroke = advance(uint(gl_VertexID), moving);
    next = moving;
#if SMOOTH
    ends = vec4(stroke.tail, stroke.head);
#else
    ends = grain(stroke).xyxy;
#endif
    load = stroke.light * vec2(1.0, stroke.heat);
}
