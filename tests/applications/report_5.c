/* More buffers are made than the device can hold, and then filled until that fails. */
#include "application.h"

int main(void)
{
    enum { COUNT = 1000, SIZE = 32 << 20 };
    static cl_mem buffers[COUNT];
    start();
    for (int i = 0; i < COUNT; i++)
        buffers[i] = BUFFER(SIZE, NULL);
    for (int i = 0; i < 10; i++)
        if (clEnqueueFillBuffer(queue, buffers[i], &i, sizeof i, 0, SIZE, 0, NULL, NULL) || clFinish(queue))
            return 1;
}
