// A texture that is read texel by texel. A software renderer's compute shaders take it as an image,
// which they read much faster.

#if IMAGES
#define TEXELS(format) layout(format) readonly uniform image2D
#define texel_of(texels, at) imageLoad(texels, at)
#define size_of(texels) imageSize(texels)
#else
#define TEXELS(format) uniform sampler2D
#define texel_of(texels, at) texelFetch(texels, at, 0)
#define size_of(texels) textureSize(texels, 0)
#endif
