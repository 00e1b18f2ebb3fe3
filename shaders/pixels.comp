// Runs a pass's shade() on every pixel. Compute is the faster way where there is one.

layout(local_size_x = GROUP) in;
layout(binding = 0) writeonly uniform image2D first_image;
layout(binding = 1) writeonly uniform image2D second_image;

void main() {
    ivec2 size = imageSize(first_image);
    ivec2 pixel = ivec2(gl_GlobalInvocationID.x, gl_WorkGroupID.y * uint(EACH));
    for (int end = pixel.x < size.x ? min(size.y, pixel.y + EACH) : 0; pixel.y < end; pixel.y++) {
        vec4 first, second;
        shade(pixel, first, second);
        imageStore(first_image, pixel, first);
#if OUTPUTS > 1
        imageStore(second_image, pixel, second);
#endif
    }
}
