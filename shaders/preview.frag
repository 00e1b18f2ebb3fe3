// Shrinks the canvas for the console, and turns it so that the top row is read first.

uniform sampler2D canvas;
uniform vec2 size;
uniform int taps;  // along each side; one filtered tap covers two of the canvas's pixels
out vec4 colour;

void main() {
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < taps * taps; tap++) {
        vec2 at = (floor(gl_FragCoord.xy) + (vec2(tap % taps, tap / taps) + 0.5) / float(taps)) / size;
        sum += texture(canvas, vec2(at.x, 1.0 - at.y)).rgb;
    }
    colour = vec4(sum / float(taps * taps), 1.0);
}
