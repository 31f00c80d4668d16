// The search in compute, through our own trees. Each thread takes the same steps whatever its neighbours do, so the
// result does not depend on which rays go together.

#ifndef TOP_ROOT
#define TOP_ROOT frame.rays.root
#endif

// The ray in the space of the tree that it is in.
vec3 tree_origin;
vec3 inverse_direction;
mat3 shear;       // columns: across the ray, twice, and the distance along it
uint near_halves; // a byte for each axis: the slots on the side that the ray comes from
uint64_t tree_root;
uint first_draw;

// A node's first child; and its `order`, with above that a bit for each slot that is still to be visited.
uvec2 siblings;
uvec2 stack[MAX_TREE_LEVELS + MAX_TOP_LEVELS];
uint height;
uint portal_height; // of the stack when the ray left the top tree

uint waiting_triangles; // bits of the last node's contents
uint node_contents;
uint first_triangle;

void aim(vec3 origin, vec3 direction)
{
    // Not zero, whose inverse would make NaN of a plane through the origin.
    const float LEAST_SLOPE = 1e-12;
    vec3 size = abs(direction);
    bvec3 is_backwards = lessThan(direction, vec3(0));
    vec3 inverse_size = 1 / max(size, LEAST_SLOPE * largest(size));
    tree_origin = origin;
    inverse_direction = mix(inverse_size, -inverse_size, is_backwards);
    uvec3 halves = mix(uvec3(0x55, 0x3300, 0x0f0000), uvec3(0xaa, 0xcc00, 0xf00000), is_backwards);
    near_halves = halves.x | halves.y | halves.z;
}

void enter_top_tree()
{
    tree_root = uint64_t(TOP_ROOT);
    aim(sought.origin, sought.direction);
}

// The shear is that of Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013.
void enter(portal way_in)
{
    mat3 turn = mat3(way_in.rows[0].xyz, way_in.rows[1].xyz, way_in.rows[2].xyz);
    precise vec3 offset = sought.origin - way_in.shift;
    vec3 direction = sought.direction * turn;
    aim(offset * turn, direction);
    vec3 size = abs(direction);
    vec3 axis = size.x == largest(size) ? vec3(1, 0, 0) : size.y >= size.z ? vec3(0, 1, 0) : vec3(0, 0, 1);
    vec3 along = axis * inverse_direction;
    shear = mat3(axis.zxy - along * dot(direction, axis.zxy), axis.yzx - along * dot(direction, axis.yzx), along);
    tree_root = packUint2x32(way_in.root);
    first_draw = way_in.first_draw;
    portal_height = height;
}

// NVIDIA's GPUs turn bytes into floats on a slow unit, so every other one goes by way of a half instead, which adds
// this.
const vec4 STEP_BIASES = vec4(1024, 0, 1024, 0);

vec4 biased_steps_in(uint word)
{
    return vec4(unpackHalf2x16(word & 0x00ff00ff | 0x64006400), byte_of(word, 1), byte_of(word, 3)).xzyw;
}

// The node's contents that the ray may meet. Distances run from 0 to 1 over the part of the ray that still counts, so
// that clamping to that is free.
uint contents_met(wide_node node)
{
    const float ROUNDING = 1.0 / (1 << 21);
    float start = passed.distance * (1 - 2 * TIE_SHARE);
    float scale = 1 / (found.distance * (1 + 2 * TIE_SHARE) - start + 1e-20);
    vec3 slope = inverse_direction * scale;
    vec3 to_corner = (node.corner - tree_origin) * slope;
    uvec3 steps =
        uvec3(node.steps << STEP_SHIFT, node.steps << STEP_SHIFT - STEP_BITS, node.steps << STEP_SHIFT - 2 * STEP_BITS);
    slope *= uintBitsToFloat(steps & (1u << STEP_BITS) - 1 << STEP_SHIFT);
    vec3 near_base = to_corner - start * scale - ROUNDING * abs(to_corner);
    vec3 far_base = to_corner - start * scale + ROUNDING * abs(to_corner);

    uint met = 0;
    for_unrolled (uint word = 0; word < 2; word++) {
        vec4 enters;
        vec4 leaves;
        for_unrolled (uint axis = 0; axis < 3; axis++) {
            uint low = node.planes[axis][word];
            uint high = node.planes[axis][2 + word];
            bool is_backwards = inverse_direction[axis] < 0;
            vec4 near = biased_steps_in(is_backwards ? high : low) * slope[axis];
            vec4 far = biased_steps_in(is_backwards ? low : high) * slope[axis];
            near = clamp(near + (near_base[axis] - STEP_BIASES * slope[axis]), 0.0, 1.0);
            far = clamp(far + (far_base[axis] - STEP_BIASES * slope[axis]), 0.0, 1.0);
            enters = axis == 0 ? near : max(enters, near);
            leaves = axis == 0 ? far : min(leaves, far);
        }
        for_unrolled (uint i = 0; i < 4; i++) {
            uint slot = 4 * word + i;
            if (enters[i] < leaves[i]) met |= 7u << LEAF_TRIANGLES * slot | 1u << CHILDREN_SHIFT + slot;
        }
    }
    return met & node.contents;
}

uint take_nearest_sibling()
{
    uint slots = siblings.y >> CHILDREN_SHIFT;
    for_unrolled (uint axis = 0; axis < 3; axis++) {
        uint nearer = slots & near_halves >> 8 * axis;
        slots = nearer != 0 ? nearer : slots;
    }
    siblings.y ^= slots << CHILDREN_SHIFT;
    return siblings.x + (siblings.y >> 3 * findMSB(slots) & 7);
}

bool has_siblings()
{
    return siblings.y >= 1u << CHILDREN_SHIFT;
}

void visit_node()
{
    uint64_t address = uint64_t(ELEMENT(wide_node, tree_root, take_nearest_sibling()));
    if (has_siblings()) stack[height++] = siblings;
    wide_node node = wide_node_reader(address).at[0];
    if (node.steps == 0) {
        enter(portal_reader(address).at[0]);
        node = wide_node_reader(tree_root).at[0];
    }
    uint met = contents_met(node);
    siblings = uvec2(node.first_child, met >> CHILDREN_SHIFT << CHILDREN_SHIFT | node.order);
    waiting_triangles = met & (1u << CHILDREN_SHIFT) - 1;
    node_contents = node.contents;
    first_triangle = node.first_triangle;
}

vec3 sheared(uint column, mat3 corners)
{
    vec4 row = vec4(shear[column], 0);
    return vec3(apply_row(row, corners[0]), apply_row(row, corners[1]), apply_row(row, corners[2]));
}

// Two triangles round a shared edge's products alike, so a ray that is outside one is inside the other.
void visit_triangle()
{
    uint rest = waiting_triangles & waiting_triangles - 1;
    uint row = first_triangle + TRIANGLE_ROWS * bitCount(node_contents & (waiting_triangles ^ rest) - 1);
    waiting_triangles = rest;
    tree_triangle one = tree_triangle_reader(tree_root + 16 * uint64_t(row)).at[0];
    precise mat3 corners = mat3(one.a - tree_origin, one.b - tree_origin, one.c - tree_origin);
    vec3 x = sheared(0, corners);
    vec3 y = sheared(1, corners);
    precise vec3 edges = x.yzx * y.zxy - y.yzx * x.zxy;
    float area = edges.x + edges.y + edges.z;
    if ((largest(edges) > 0) == (largest(-edges) > 0)) return;

    vec3 z = shear[2] * corners;
    vec3 weights = edges / area;
    float distance = dot(weights, z);
    // Along a sliver the weights are rough, and so is the distance: it must not bring a ray back to where it started.
    const float ROUNDING = 1.0 / (1 << 22);
    float error = largest(-z) > 0 ? ROUNDING * largest(abs(x)) * largest(abs(y)) / abs(area) * largest(abs(z)) : 0;
    if (distance < error || !is_better(distance, first_draw + one.part, one.number)) return;
    uint side = area * dot(shear[2], vec3(1)) > 0 ? HIT_BACK : 0;
    found = ray_hit(distance, first_draw + one.part, one.number, row | side, weights.yz, uvec2(0));
    if (takes_any) waiting_triangles = siblings.y = height = 0;
}

void start_search()
{
    enter_top_tree();
    siblings = uvec2(0, 1u << CHILDREN_SHIFT);
    height = portal_height = waiting_triangles = 0;
}

// One node, and one triangle. Going on with triangles while many threads have some was slower.
void advance_search()
{
    if (is_searching && waiting_triangles == 0) visit_node();
    if (is_searching && waiting_triangles != 0) visit_triangle();
    if (!is_searching || waiting_triangles != 0 || has_siblings()) return;
    is_searching = height != 0;
    if (!is_searching) return;
    if (height == portal_height) {
        enter_top_tree();
        portal_height = 0;
    }
    siblings = stack[--height];
}
