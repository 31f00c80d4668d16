#include "formats/assimp/recentre.h"

#include "formats/builder/builder.h"

#include <float.h>

/* At this many times their spread from the origin, floats keep 13 bits of a shape. */
static const double FAR_IN_SPREADS = 1024;

static double dot(ochre_dvec3 a, ochre_dvec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* Welford, "Note on a Method for Calculating Corrected Sums of Squares and Products", 1962. */
void scatter_add(scatter *scatter, ochre_dvec3 point)
{
    if (!(dot(point, point) <= FLT_MAX)) return;
    ochre_dvec3 step = ochre_dvec3_sub(point, scatter->mean);
    double count = ++scatter->count;
    scatter->mean = ochre_dvec3_add(scatter->mean, ochre_dv3(step.x / count, step.y / count, step.z / count));
    scatter->squares += dot(step, ochre_dvec3_sub(point, scatter->mean));
}

void scatter_add_text(scatter *scatter, byte_span text)
{
    ochre_dvec3 point;
    if (span_take_number(&text, &point.x) && span_take_number(&text, &point.y) && span_take_number(&text, &point.z))
        scatter_add(scatter, point);
}

static double distance_of(const scatter *scatter)
{
    return sqrt(dot(scatter->mean, scatter->mean));
}

static double spread_of(const scatter *scatter)
{
    return sqrt(scatter->squares / MAX(scatter->count, 1));
}

bool scatter_is_far(const scatter *scatter)
{
    return scatter->count > 1 && distance_of(scatter) > FAR_IN_SPREADS * spread_of(scatter);
}

/* A whole town is wide for its distance, and has small details all the same. */
ochre_vec3 scatter_origin(const scatter *scatter)
{
    bool moves = scatter_is_far(scatter) || distance_of(scatter) > MAX(FAR_DISTANCE, spread_of(scatter));
    return moves ? ochre_vec3_from_dvec3(scatter->mean) : (ochre_vec3){0};
}

/* With no decimal point, since printf takes that from the host program's locale. */
void draft_add_coordinate(draft *draft, byte_span word, float origin)
{
    enum {
        LEAST_EXPONENT = -30
    };
    double value;
    byte_span unread = word;
    if (!span_take_number(&unread, &value)) {
        draft_add(draft, span_of(" "));
        draft_add(draft, word);
        return;
    }
    value -= origin;
    double exponent = fmax(floor(log10(fabs(value))) + 1 - FLT_DECIMAL_DIG, LEAST_EXPONENT);
    draft_print(draft, " %.0fe%.0f", value / pow(10, exponent), exponent);
}

void draft_add_point(draft *draft, byte_span *text, ochre_vec3 origin)
{
    draft_add_coordinate(draft, span_take_word(text), origin.x);
    draft_add_coordinate(draft, span_take_word(text), origin.y);
    draft_add_coordinate(draft, span_take_word(text), origin.z);
}
