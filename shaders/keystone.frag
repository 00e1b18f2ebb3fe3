// Shows the canvas in perspective, with a soft edge and black round it.

uniform sampler2D canvas;
uniform mat3 onto_canvas;  // given row by row, and for y running down
uniform vec2 viewport;
out vec4 colour;

void main() {
    vec3 at = vec3(gl_FragCoord.x / viewport.x, 1.0 - gl_FragCoord.y / viewport.y, 1.0) * onto_canvas;
    vec2 place = at.xy / at.z;
    vec2 inside = clamp(min(place, 1.0 - place) / fwidth(place) + 0.5, 0.0, 1.0);
    colour = vec4(texture(canvas, vec2(place.x, 1.0 - place.y)).rgb * inside.x * inside.y, 1.0);
}
