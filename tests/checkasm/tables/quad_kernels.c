#include "checkasm.h"
#include "fastcore/raster/_paint/quad.h"
#include "quads.h"

/* Each entry takes what those before it made, so the baseline runs those. */
typedef struct {
    Scene scene;
    Image image;
    Quad quad;
    Groups groups;
    int ids;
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
    job->ids = (groups_in(s->box.right) - s->box.left / GROUP) * STRIP_HEIGHT;
    job->groups.ids = OUTPUT(uint16_t, job->ids + 8);
    job->groups.masks = OUTPUT(uint8_t, job->ids);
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
    slack(j.groups.ids + j.groups.count, (j.ids + 8 - j.groups.count) * sizeof(uint16_t));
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
