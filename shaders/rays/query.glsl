// The search by the GPU's ray queries, through the driver's trees over the same triangles.

ray_hit hit_in(uint instance, uint primitive, float distance, vec2 weights, bool is_front)
{
    bool is_moved = instance == MOVED_DRAWS;
    uint64_t root = packUint2x32(frame.rays.portals.at[is_moved ? 0 : instance].root);
    uint64_t triangles = uint64_t(frame.rays.moved_triangles);
    if (!is_moved) triangles = uint64_t(tree_header_reader(root - TREE_HEADER_BYTES).at[0].triangles);
    tree_triangle_reader one = READ_ELEMENT(tree_triangle, triangles, primitive);
    uint draw = one.at[0].part + (is_moved ? 0 : instance);
    if (is_moved) root = packUint2x32(frame.rays.portals.at[draw].root);
    uint place = uint((uint64_t(one) - root) / 16) | (is_front ? 0 : HIT_BACK);
    return ray_hit(distance, draw, one.at[0].number, place, weights, uvec2(0));
}

#define HIT_OF(query, is_committed)                                                                                    \
    hit_in(rayQueryGetIntersectionInstanceCustomIndexEXT(query, is_committed),                                         \
           rayQueryGetIntersectionPrimitiveIndexEXT(query, is_committed),                                              \
           rayQueryGetIntersectionTEXT(query, is_committed),                                                           \
           rayQueryGetIntersectionBarycentricsEXT(query, is_committed),                                                \
           rayQueryGetIntersectionFrontFaceEXT(query, is_committed))

void find_nearest(float start)
{
    rayQueryEXT query;
    uint flags = gl_RayFlagsOpaqueEXT | (takes_any ? gl_RayFlagsTerminateOnFirstHitEXT : 0);
    rayQueryInitializeEXT(query, accelerationStructureEXT(frame.rays.hardware), flags, 0xff, sought.origin,
                          min(start, found.distance), sought.direction, found.distance);
    while (rayQueryProceedEXT(query)) {
    }
    if (rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionNoneEXT)
        found = HIT_OF(query, true);
}

// The driver knows nothing of our order among hits in one plane, so those are looked at one by one.
void find_among_ties(float distance)
{
    rayQueryEXT query;
    rayQueryInitializeEXT(query, accelerationStructureEXT(frame.rays.hardware), gl_RayFlagsNoOpaqueEXT, 0xff,
                          sought.origin, distance * (1 - TIE_SHARE), sought.direction, distance * (1 + TIE_SHARE));
    while (rayQueryProceedEXT(query)) {
        ray_hit tied = HIT_OF(query, false);
        if (is_better(tied.distance, tied.draw, tied.triangle)) found = tied;
    }
}

void start_search()
{
}

void advance_search()
{
    if (!is_searching) return;
    is_searching = false;
    if (passed.draw != NO_DRAW) find_among_ties(passed.distance);
    if (found.draw != NO_DRAW) return;
    find_nearest(passed.distance * (1 + TIE_SHARE));
    if (found.draw != NO_DRAW && has_flag(sought.flags, RAY_CULLS | RAY_FIRM)) find_among_ties(found.distance);
}
