#include "checkasm.h"
#include "fastcore/raster/_paint/quad.h"
#include "scenes.h"

#include <math.h>

static Edge edge_between(double x0, double y0, double x1, double y1) {
    if (y1 < y0) return edge_between(x1, y1, x0, y0);
    Edge edge = {(int)ceil(y0 - 0.5), (int)ceil(y1 - 0.5)};
    edge.slope = edge.first < edge.last ? (x1 - x0) / (y1 - y0) : 0;
    edge.x = x0 + (edge.first + 0.5 - y0) * edge.slope - 0.5;
    return edge;
}

/* The image, turned and scaled about a point in the box. */
static Quad random_quad(const Scene *s, const Image *image) {
    double angle = one_in(4) ? 0 : uniform(0, 6.3), scale = uniform(0.5, 4);
    double c = scale * cos(angle), n = scale * sin(angle), w = image->width, h = image->height;
    double x = s->strip.left + uniform(s->box.left, s->box.right) - (w * c - h * n) / 2;
    double y = s->strip.top + uniform(s->box.top, s->box.bottom) - (w * n + h * c) / 2;
    double xs[] = {x, x + w * c, x + w * c - h * n, x - h * n}, unit = 65536 / (scale * scale);
    double ys[] = {y, y + w * n, y + w * n + h * c, y + h * c};
    Quad quad = {.x = x, .y = y, .u_by_x = c * unit, .u_by_y = n * unit};
    quad.v_by_x = -quad.u_by_y, quad.v_by_y = quad.u_by_x;
    for (int i = 0; i < 4; i++)
        quad.edges[i] = edge_between(xs[i], ys[i], xs[(i + 1) % 4], ys[(i + 1) % 4]);
    return quad;
}

/* Each entry takes what those before it made, so the baseline runs those. */
typedef struct {
    Scene scene;
    Image image;
    Quad quad;
    Groups groups;
    int places;
} Job;

static void prepare(Job *job, Blend blend, Kind kind) {
    int width = awkward(1, 100), height = awkward(1, STRIP_HEIGHT), side = awkward(1, 40);
    Scene *s = &job->scene;
    *s = random_scene(width, height, blend);
    job->image = random_image(side, awkward(1, 40));
    job->image.cut_count = one_in(2);
    job->image.cuts[0] = (Cut){1, 1, side + job->image.height - between(0, side / 2)};
    s->command.image = &job->image, s->command.kind = kind;
    s->strip.cover[s->box.left / GROUP * STRIP_HEIGHT + s->box.top] = 0; /* Something shows. */
    job->places = (groups_in(s->box.right) - s->box.left / GROUP) * STRIP_HEIGHT;
    job->groups.places = OUTPUT(uint16_t, job->places + 8);
    job->groups.masks = OUTPUT(uint8_t, job->places);
    do {
        job->quad = random_quad(s, &job->image);
        quad_kernels(0)->expose(&s->strip, &s->box, &s->command, &job->quad, &job->groups);
    } while (!job->groups.count);
    job->groups.samples = OUTPUT(uint32_t, job->groups.count * GROUP);
}

static void take_samples(Job *job) {
    Scene *s = &job->scene;
    quad_kernels(0)->sample(&s->strip, &s->box, &s->command, &job->quad, &job->groups);
}

CHECK(quad_kernels, expose) {
    Job j;
    prepare(&j, one_in(4) ? BLEND_COPY : BLEND_OVER, KIND_NEAREST);
    j.quad = random_quad(&j.scene, &j.image); /* A fresh one, which may show nothing. */
    int *found = OUTPUT(int, 2);
    CALL(&j.scene.strip, &j.scene.box, &j.scene.command, &j.quad, &j.groups);
    found[0] = j.groups.count, found[1] = j.groups.first_column;
    slack(j.groups.places + j.groups.count, (j.places + 8 - j.groups.count) * sizeof(uint16_t));
}

CHECK(quad_kernels, sample) {
    Job j;
    prepare(&j, BLEND_OVER, VARIANT("nearest", "bilinear") ? KIND_BILINEAR : KIND_NEAREST);
    CALL(&j.scene.strip, &j.scene.box, &j.scene.command, &j.quad, &j.groups);
}

CHECK(quad_kernels, hide) {
    Job j;
    prepare(&j, one_in(4) ? BLEND_COPY : BLEND_OVER, KIND_NEAREST);
    take_samples(&j);
    CALL(&j.scene.strip, &j.scene.command, &j.groups);
}

CHECK(quad_kernels, paint) {
    Job j;
    prepare(&j, BLENDS, KIND_NEAREST);
    take_samples(&j);
    CALL(&j.scene.strip, &j.scene.command, &j.groups);
}
