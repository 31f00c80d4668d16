/* The whole of Ochre's API, except ochre/vulkan.h. */
#ifndef OCHRE_OCHRE_H
#define OCHRE_OCHRE_H

#include "animation.h"
#include "asset.h"
#include "base.h"
#include "billboard.h"
#include "camera.h"
#include "context.h"
#include "decal.h"
#include "draw.h"
#include "geometry.h"
#include "image.h"
#include "impostor.h"
#include "light.h"
#include "lod.h"
#include "material.h"
#include "math.h"
#include "mesh.h"
#include "model.h"
#include "particles.h"
#include "post.h"
#include "probe.h"
#include "shader.h"
#include "sky.h"
#include "stats.h"
#include "terrain.h"
#include "texture.h"
#include "view.h"

#endif
