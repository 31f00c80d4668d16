// Between a camera's pixels and its rays. The models and their coefficients are those of OpenCV's calib3d.
#ifndef LENSES_GLSL
#define LENSES_GLSL

const uint NEWTON_STEPS = 16;
const float SOLVED_PIXELS = 1e-3;

vec2 distorted(world_camera camera, vec2 point)
{
    vec4 first = camera.coefficients[0];  // k1, k2, p1, p2
    vec4 second = camera.coefficients[1]; // k3 to k6
    vec4 prism = camera.coefficients[2];
    float r2 = dot(point, point);
    float radial =
        (1 + r2 * (first.x + r2 * (first.y + r2 * second.x))) / (1 + r2 * (second.y + r2 * (second.z + r2 * second.w)));
    return point * (radial + 2 * dot(first.wz, point)) + r2 * (first.wz + prism.xz + r2 * prism.yw);
}

// The fisheye's radius at this angle from its axis, and its slope.
vec2 fisheye_radius(world_camera camera, float angle)
{
    float squared = angle * angle;
    vec4 terms = camera.coefficients[0] * squared * vec4(1, squared, square(squared), squared * square(squared));
    return vec2(angle * (1 + dot(terms, vec4(1))), 1 + dot(terms, vec4(3, 5, 7, 9)));
}

// In the camera's frame: right, down and forward. A step along `heading` is a unit of depth.
struct sight_line {
    vec3 start;
    vec3 heading; // zero: the lens shows nothing there
    float spread; // of a pixel's cone, for each unit of distance
};

// Past the radius at which a strong barrel folds back, there is no ray, or only a false one.
sight_line undistorted_sight(world_camera camera, vec2 target)
{
    const float NUDGE = 1.0 / 1024;
    float tolerance = max(SOLVED_PIXELS * camera.step.y, 2e-6 * length(target));
    vec2 point = target;
    for_rolled (uint i = 0; i < NEWTON_STEPS; i++) {
        vec2 here = distorted(camera, point);
        mat2 slopes =
            mat2(distorted(camera, point + vec2(NUDGE, 0)) - here, distorted(camera, point + vec2(0, NUDGE)) - here) /
            NUDGE;
        float area = determinant(slopes);
        if (!(area > 1e-6 && slopes[0].x > 0)) {
            point /= 2;
        } else if (distance(here, target) < tolerance) {
            return sight_line(vec3(0), vec3(point, 1), camera.step.y * inversesqrt(area) / (1 + dot(point, point)));
        } else {
            vec2 move = inverse(slopes) * (target - here);
            point += move * min(1, (0.25 + length(point) / 2) / length(move));
        }
    }
    return sight_line(vec3(0), vec3(0), 0);
}

sight_line fisheye_sight(world_camera camera, vec2 target)
{
    float radius = length(target);
    float tolerance = max(SOLVED_PIXELS * camera.step.y, 2e-6 * radius);
    float angle = min(radius, 1);
    for_rolled (uint i = 0; i < NEWTON_STEPS; i++) {
        vec2 here = fisheye_radius(camera, angle);
        if (!(here.y > 1e-3)) break;
        if (abs(here.x - radius) < tolerance && angle <= PI)
            return sight_line(vec3(0), normalize(vec3(sin(angle) * target / max(radius, 1e-20), cos(angle))),
                              camera.step.y / here.y);
        angle += min((radius - here.x) / here.y, 0.5);
    }
    return sight_line(vec3(0), vec3(0), 0);
}

// `pixel` is continuous: centres are at halves.
sight_line sight_through(world_camera camera, vec2 pixel)
{
    vec2 point = camera.corner + pixel * camera.step;
    if (camera.lens == LENS_PINHOLE)
        return sight_line(vec3(0), vec3(point, 1), camera.step.y * inversesqrt(1 + dot(point, point)));
    if (camera.lens == LENS_ORTHOGRAPHIC) return sight_line(vec3(point, 0), vec3(0, 0, 1), 0);
    if (camera.lens == LENS_OPENCV) return undistorted_sight(camera, point);
    return camera.lens == LENS_FISHEYE ? fisheye_sight(camera, point) : sight_line(vec3(0), vec3(0), 0);
}

mat3 axes_of(world_camera camera)
{
    return mat3(camera.right, camera.down, camera.forward);
}

// A point behind a camera that cannot see there lands far outside.
vec2 pixel_showing(world_camera camera, vec3 position)
{
    vec3 seen = (position - camera.origin) * axes_of(camera);
    vec2 point = seen.xy;
    if (camera.lens <= LENS_OPENCV) point = clamp(point / max(seen.z, 1e-20), -1e3, 1e3);
    if (camera.lens == LENS_OPENCV) point = distorted(camera, point);
    if (camera.lens == LENS_FISHEYE)
        point *= fisheye_radius(camera, atan(length(point), seen.z)).x / max(length(point), 1e-20);
    return clamp((point - camera.corner) / camera.step, -1e5, 1e5);
}

#endif
