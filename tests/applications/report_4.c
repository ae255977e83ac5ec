/* A struct of two doubles goes by value to a kernel that loops over a private array. */
#include "application.h"

int main(void)
{
    start();
    cl_kernel walk = clCreateKernel(
        build("typedef struct { double x, y; } Point;\n"
              "kernel void walk(Point point, global double *out) {\n"
              "  double steps[12];\n"
              "  for (int i = 0; i < 12; i++) steps[i] = point.y;\n"
              "  out[0] = point.x;\n"
              "  out[1] = steps[get_global_id(0)];\n"
              "}", ""),
        "walk", NULL);
    struct { cl_double x, y; } point = {1.5, -2.25};
    cl_mem out = BUFFER(sizeof point, NULL);
    ARG(walk, 0, point), ARG(walk, 1, out);
    LAUNCH(queue, walk, 1); /* here */
    READ(out, sizeof point, &point);
}
