/* So many calls of a simulation that reads its state now and then. Near the end is its only launch with an offset. */
#include "application.h"

int main(int count, char **words)
{
    enum { CELLS = 256, OFFSET = 64 };
    cl_int rounds = (count > 1 ? atoi(words[1]) : 100000) / 5, *cells = counting(CELLS);
    start();
    cl_kernel step = clCreateKernel(
        build("kernel void step_on(global uint *cells, global const uint *input, uint round) {\n"
              "  size_t i = get_global_id(0) + get_global_id(1) + get_global_id(2);\n"
              "  cells[i] = cells[i] * 31 + input[i % 4] + round;\n"
              "}", ""),
        "step_on", NULL);
    cl_mem state = BUFFER(4 * CELLS, cells), input = BUFFER(16, NULL);
    ARG(step, 0, state);
    for (cl_int round = 0; round < rounds; round++) {
        size_t offset = OFFSET * (round == rounds - 10);
        WRITE(input, 16, ((cl_int[]){round, 1, 2, 3}));
        ARG(step, 1, input), ARG(step, 2, round);
        clEnqueueNDRangeKernel(queue, step, 3, (size_t[]){offset, offset, offset}, (size_t[]){CELLS - 3 * OFFSET, 1, 1},
                               NULL, 0, NULL, NULL);
        if (round % 100 == 99)
            READ(state, 4 * CELLS, cells);
        else
            clFinish(queue);
    }
}
