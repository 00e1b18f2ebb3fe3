// How much of a stroke's light falls on each pixel. The shares add up to 1.
//
// A stroke is a band along whichever axis it runs further on, called u here, with v the other.
// Its ends are square to u, so that the strokes of successive frames join without bead or gap.

uniform float width;  // pixels, at least 1
uniform float taper;  // how much a trail fades in one frame; the tail is that much older

struct Band {
    bool steep;    // u is y
    vec2 middle;   // u, v
    float reach;   // half its length along u
    float slope;   // dv / du
    float rise;    // change of brightness along u
};

Band band_of(vec2 tail, vec2 head) {
    vec2 run = head - tail, middle = 0.5 * (tail + head);
    bool steep = abs(run.y) > abs(run.x);
    if (steep) {
        run = run.yx;
        middle = middle.yx;
    }
    float reach = 0.5 * max(abs(run.x), width);
    return Band(steep, middle, reach, run.y / (run.x + (run.x < 0.0 ? -1e-6 : 1e-6)),
                taper * run.x / (4.0 * reach * reach));
}

// For the column of pixels from u to u + 1: its share of the light, and where the band crosses it.
vec2 column(Band band, float u) {
    float from = max(u - band.middle.x, -band.reach), to = min(u + 1.0 - band.middle.x, band.reach);
    float along = 0.5 * (from + to);
    return vec2(max(0.0, to - from) / (2.0 * band.reach) * (1.0 + band.rise * along),
                band.middle.y + band.slope * along);
}

// The share of a column's light that falls on the pixel from v to v + 1.
float across(float crossing, float v) {
    return max(0.0, min(v + 1.0, crossing + 0.5 * width) - max(v, crossing - 0.5 * width)) / width;
}
