/* A sub-buffer comes and goes between a kernel that writes its parent and one that reads it. */
#include "application.h"

int main(void)
{
    start();
    cl_program program = build(
        "kernel void number(global int *a) { a[get_global_id(0)] = 3 * get_global_id(0) + 1; }\n"
        "kernel void twice(global const int *a, global int *b) { b[get_global_id(0)] = 2 * a[get_global_id(0)]; }\n"
        "kernel void secret(global int *a) { a[0] = 77; }", "");
    cl_kernel number = clCreateKernel(program, "number", NULL), twice = clCreateKernel(program, "twice", NULL);
    cl_int result[4096];
    cl_mem parent = BUFFER(sizeof result, NULL), other = BUFFER(sizeof result, NULL);
    ARG(number, 0, parent);
    LAUNCH(queue, number, 4096);
    clFinish(queue);
    cl_mem part = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){4096, 4096}, NULL);
    clReleaseMemObject(part);
    ARG(twice, 0, parent), ARG(twice, 1, other);
    LAUNCH(queue, twice, 4096);
    READ(other, sizeof result, result);
}
