/* Random quads. */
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
