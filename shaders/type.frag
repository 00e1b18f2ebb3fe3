uniform sampler2D letters;
uniform vec4 ink;
in vec2 uv;
out vec4 colour;

void main() { colour = vec4(ink.rgb, ink.a * texture(letters, uv).r); }
