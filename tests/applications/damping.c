/* Floats that go through many launches before they are read. One launch in the middle gets another struct. */
#include "application.h"

int main(void)
{
    start();
    cl_program program = build(
        "typedef struct { int by, is_on[11]; } Push;\n"
        "kernel void damp(global float *a) { a[get_global_id(0)] = a[get_global_id(0)] / 1.01f + 1; }\n"
        "kernel void push(global float *a, Push p) {\n"
        "  int by[2] = {0, p.by};\n"
        "  if (p.is_on[0]) a[get_global_id(0)] += by[get_global_id(0) % 2];\n"
        "}", "");
    cl_kernel damp = clCreateKernel(program, "damp", NULL), push = clCreateKernel(program, "push", NULL);
    cl_float values[16] = {0};
    cl_mem state = BUFFER(sizeof values, values);
    ARG(damp, 0, state), ARG(push, 0, state);
    for (int round = 0; round < 20; round++) {
        struct { cl_int by, is_on[11]; } force = {1, {round == 10}};
        ARG(push, 1, force);
        LAUNCH(queue, push, 16); /* here */
        LAUNCH(queue, damp, 16);
    }
    READ(state, sizeof values, values);
}
