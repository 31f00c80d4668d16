name: ochre
channels:
  - conda-forge
  - nodefaults
# An upper bound marks a library on whose internals, or exact behaviour, Ochre relies.
dependencies:
  - cmake>=3.25
  - ninja
  - pkg-config
  - patchelf
  - libvulkan-headers
  - libvulkan-loader
  - vulkan-memory-allocator>=3.0,<4
  - mesa-lavapipe
  - vulkan-validation-layers
  - shaderc
  - meshoptimizer>=1.0,<2
  - draco>=1.5.7,<1.6
  - assimp>=6,<7
  - jansson>=2.14
  - libzip
  - zstd
  - libpng
  - zlib
  - libdeflate
  - libjpeg-turbo>=2.1,<4
  - libwebp
  - libavif>=1.2
  - openexr>=3.2
  - freetype>=2.11
  - harfbuzz
  - fribidi
  - font-ttf-dejavu-sans-mono
  - sdl3>=3.2
  - cmocka>=2
