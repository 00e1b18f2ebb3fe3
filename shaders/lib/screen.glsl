// Pixels are counted from the bottom left, as GL does.
uniform vec2 screen;

vec4 clip_position(vec2 pixel) { return vec4(pixel / screen * 2.0 - 1.0, 0.0, 1.0); }

// For quads of two triangles, six vertices each: this vertex's corner, each coordinate 0 or 1.
vec2 corner() {
    int vertex = gl_VertexID % 6;
    return vec2((42 >> vertex) & 1, (52 >> vertex) & 1);
}
