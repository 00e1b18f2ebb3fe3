// Pixels are counted from the bottom left, as GL does.
uniform vec2 screen;

vec4 clip_position(vec2 pixel) { return vec4(pixel / screen * 2.0 - 1.0, 0.0, 1.0); }

// For quads of four vertices each: this vertex's corner, each coordinate 0 or 1.
vec2 corner() { return vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1); }
