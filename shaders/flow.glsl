// Bakes a picture into the texture that its particles read: velocity x and y, and light.
// Lengths are in cells unless they are said to be in spans. Velocity 1 is a strong field's.

#include "lib/walls.glsl"

// A row for each square of PATCH texels, with the forces that reach it, and at least one. Each takes
// three texels: the numbers of picture.Force, and then whether another follows.
TEXELS(rgba32f) forces;
uniform int patches_across;
uniform float samples;     // texels a cell
uniform float span;
uniform float swirl;
uniform vec4 breeze;       // four phases

// A Mitchell-Netravali cubic: soft enough to hide the lattice, sharp enough to keep a turn.
vec4 cubic(float t) {
    const float B = 0.45, C = (1.0 - B) / 2.0;
    vec2 near = vec2(t, 1.0 - t), far = near + 1.0;
    near = ((12.0 - 9.0 * B - 6.0 * C) * near + (12.0 * B + 6.0 * C - 18.0)) * near * near
           + 6.0 - 2.0 * B;
    far = (((-B - 6.0 * C) * far + 6.0 * B + 30.0 * C) * far - 12.0 * B - 48.0 * C) * far
          + 8.0 * B + 24.0 * C;
    return vec4(far.x, near.x, near.y, far.y) / 6.0;
}

// Flow and light between the cells. Walls hardly count, or the flow would die beside them.
vec3 between_cells(ivec2 first, vec2 q) {
    vec4 across = cubic(q.x), down = cubic(q.y), sum = vec4(0.0);
    for (int y = 0; y < 4; y++) {
        for (int x = 0; x < 4; x++) {
            vec4 one = cell(first + ivec2(x - 1, y - 1));
            sum += across[x] * down[y] * (1.0 - 0.85 * one.z) * vec4(one.xyw, 1.0);
        }
    }
    return sum.xyz / max(sum.w, 0.05);
}

// Four waves that each blow across their own direction, so the breeze piles nothing up.
vec2 breeze_at(vec2 spans) {
    const vec4 KX = vec4(1.3, -0.9, 2.9, -3.1), KY = vec4(0.7, 1.7, -2.2, -3.9);
    vec4 wave = sin(KX * spans.x + KY * spans.y + breeze) * vec4(0.045, 0.036, 0.013, 0.007);
    return vec2(dot(wave, KY), -dot(wave, KX));
}

// Takes out the part of the flow that runs into something `gap` away, and leans a little away from
// it, since particles have inertia and would overshoot.
vec2 glance(vec2 flow, vec2 away, float gap) {
    float near = 1.0 - smoothstep(0.08, 0.55, gap), close = 1.0 - smoothstep(0.0, 0.28, gap);
    return flow + away * (0.3 * close * length(flow) - min(dot(flow, away), 0.0) * near);
}

vec4 shade(ivec2 texel) {
    vec2 at = (vec2(texel) + 0.5) / samples;
    ivec2 first = ivec2(floor(at - 0.5));
    vec2 q = at - 0.5 - vec2(first);
    vec3 field = between_cells(first, q);
    vec2 flow = field.xy + swirl * breeze_at(at / span);
    float light = max(field.z, 0.0);

    ivec2 entry = ivec2(0, texel.y / PATCH * patches_across + texel.x / PATCH);
    vec3 effect;
    do {
        vec4 place = texel_of(forces, entry);                // x, y, reach, ring
        vec4 push = texel_of(forces, entry + ivec2(1, 0));   // dx, dy, outward, spin
        effect = texel_of(forces, entry + ivec2(2, 0)).xyz;  // light, grip, more
        entry.x += 3;
        vec2 offset = at - place.xy;
        float radius = length(offset), off_ring = (radius - place.w) / place.z;
        float strength = max(0.0, 1.0 - 0.25 * off_ring * off_ring);
        strength *= strength;
        strength *= strength;
        vec2 outward = offset / (radius + 0.15 * place.z);
        flow *= 1.0 - effect.y * strength;
        flow += strength * (push.xy + push.z * outward + push.w * vec2(-outward.y, outward.x));
        light *= max(0.0, 1.0 + effect.x * strength / max(1.0, 0.5 * light));
    } while (effect.z > 0.0);
    flow *= 3.0 / max(3.0, length(flow));

    vec4 heights = heights_from(first);
    float gap = wall_distance(q, heights);
    vec2 slope = vec2(wall_distance(q + vec2(0.01, 0.0), heights),
                      wall_distance(q + vec2(0.0, 0.01), heights)) - gap;
    flow = glance(flow, slope / (length(slope) + 1e-6), gap);
    light *= smoothstep(-0.1, 0.0, gap);

    vec2 size = vec2(size_of(cells));
    vec2 to_edge = min(at, size - at), inward = sign(size / 2.0 - at);
    flow = glance(glance(flow, vec2(inward.x, 0.0), to_edge.x), vec2(0.0, inward.y), to_edge.y);
    // Particles pile up along the border, and would draw a frame there.
    light *= mix(0.12, 1.0, smoothstep(0.0, 0.42, min(to_edge.x, to_edge.y)));
    return vec4(flow, light, 0.0);
}
