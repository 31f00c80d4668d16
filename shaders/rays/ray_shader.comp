#version 460
// Makes each pixel from the rays that the user's functions cast. docs/rays.md describes the names that they may use.
#ifdef RAY_QUERIES
#extension GL_EXT_ray_query : require
#endif
#include "lib/prelude.glsl"

#include "rays/casting.glsl"
#include "rays/pixels.glsl"

layout(local_size_x = RAY_GROUP_SIZE) in;
ARGS(ray_shader_args);

// Positions are from the first camera's.
struct ochre_ray {
    vec3 origin;
    vec3 direction;
    float reach;
    bool any_hit;
    bool opaque;
};

struct ochre_ray_hit {
    bool found;
    float distance;
    vec3 normal;
    uint id;
};

uint own_number;

vec2 ochre_size()
{
    return vec2(frame.picture_size);
}

float ochre_time()
{
    return frame.time;
}

float ochre_parameter(int index)
{
    return args.parameters[clamp(index, 0, args.parameters.length() - 1)];
}

ochre_ray ochre_camera_ray(vec2 pixel)
{
    view seen = camera_of(pixel_numbered(own_number).z);
    ray sight = ray_through(seen, pixel - vec2(frame.tile_corner));
    return ochre_ray(seen.offset + sight.origin, normalize(sight.direction), FARTHEST_RAY, false, false);
}

#ifdef OCHRE_RAY_SHADER
#include "user.glsl"
#else
#define ochre_first_ray ochre_camera_ray

bool ochre_next_ray(ochre_ray_hit hit, inout ochre_ray ray, out vec4 color)
{
    color = vec4(hit.normal, hit.found);
    return false;
}
#endif

// A ray that leads nowhere would visit every node.
void cast_users_ray(ochre_ray asked)
{
    uint flags = RAY_FIRM | (asked.any_hit ? RAY_SHADOW : 0) | (asked.opaque ? RAY_OPAQUE : 0);
    vec3 direction = normalize_or(asked.direction, vec3(0));
    bool is_sound = direction != vec3(0) && all(lessThan(abs(asked.origin), vec3(FARTHEST_RAY))) && asked.reach > 0;
    cast_ray(is_sound ? traced_ray(asked.origin, asked.reach, direction, flags)
                      : traced_ray(vec3(0), 0, vec3(0, 0, 1), flags));
}

bool start_job(uint job)
{
    own_number = args.first + job;
    ivec2 pixel = pixel_numbered(own_number).xy;
    if (!is_inside(frame.camera, pixel)) return false;
    cast_users_ray(ochre_first_ray(vec2(in_picture(pixel)) + 0.5));
    return true;
}

bool continue_job()
{
    ochre_ray_hit met = ochre_ray_hit(found.draw != NO_DRAW, found.distance, vec3(0), 0);
    if (met.found && !has_flag(sought.flags, RAY_SHADOW)) {
        met.normal = tree_normal(found);
        met.id = instance_reader(draw_at(found.draw).placement).at[0].id;
    }
    ochre_ray next = ochre_ray(sought.origin, sought.direction, sought.reach, has_flag(sought.flags, RAY_SHADOW),
                               has_flag(sought.flags, RAY_OPAQUE));
    vec4 color = vec4(0);
    if (ochre_next_ray(met, next, color)) {
        cast_users_ray(next);
        return true;
    }
    imageStore(images[args.result], pixel_numbered(own_number),
               vec4(storable(color.rgb * frame.exposure), saturate(color.a)));
    return false;
}

void main()
{
    run_jobs(args.count, args.cursor);
}
