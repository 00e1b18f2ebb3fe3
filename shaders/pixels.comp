// Runs a pass's shade() on every pixel. Compute is the faster way where there is one.

layout(local_size_x = ACROSS, local_size_y = DOWN) in;
#if PACKED
layout(r32ui, binding = 0) writeonly uniform uimage2D target;
#else
layout(binding = 0) writeonly uniform image2D target;
#endif

void main() {
    ivec2 size = imageSize(target);
    ivec2 pixel = ivec2(gl_WorkGroupID.x * uint(ACROSS * EACH) + gl_LocalInvocationID.x,
                        gl_GlobalInvocationID.y);
    int end = pixel.y < size.y ? min(size.x, pixel.x + ACROSS * EACH) : 0;
    for (; pixel.x < end; pixel.x += ACROSS) imageStore(target, pixel, shade(pixel));
}
