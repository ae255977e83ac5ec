/* The host's side of transfers: what is written, what a read has brought, and what becomes of host
   memory while a command still needs it.

   A pending transfer is looked at whenever the application may learn that it is over, before the
   application goes on. Whether it did learn that is for the judge to work out. */
#include "recorder.h"

#include <dlfcn.h>
#include <malloc.h>
#include <string.h>

enum { MOST_PENDING = 1024, MOST_LOOKS = 16, CHEAP_BYTES = 4 << 20, EVENTS = 1 << 14, PAGE = 4096 };
enum { MAP_READS = 1, MAP_WRITES = 6, FROM_HOST = 8 | 32, OUT_OF_ORDER = 1 };
enum { QUEUE_PROPERTIES = 0x1093, MEM_TYPE = 0x1100, PIXEL_SIZE = 0x1111, IMAGE1D_ARRAY = 0x10F5 };

static struct pending {
    word call, queue, sum;
    struct box box;
    bool is_write, in_order;
    int looks;
} pending[MOST_PENDING];
static size_t pending_count;
static bool has_wait_lists; /* without those, one queue says nothing of another */

static struct { word event, queue, call; } events[EVENTS]; /* the latest, by a hash of the handle */

struct boxes {
    struct owned { word owner; struct box box; } *all;
    size_t count;
};
static struct boxes write_maps, allocations;

static struct box linear(word start, word size)
{
    return (struct box){start, size, 1, 1, size, size};
}

static struct box rows(word start, word width, const word *region, word row_pitch, word slice_pitch)
{
    row_pitch = row_pitch ? row_pitch : width;
    return (struct box){start, width, region[1], region[2], row_pitch, slice_pitch ? slice_pitch : row_pitch * region[1]};
}

static word extent(struct box box)
{
    return (box.depth - 1) * box.slice_pitch + (box.height - 1) * box.row_pitch + box.width;
}

static struct box pixels(const struct call *call, word image, word start, const word *region, word row_pitch,
                         word slice_pitch)
{
    word pixel = 0;
    uint32_t type = 0;
    ask(call, F_clGetImageInfo, image, PIXEL_SIZE, sizeof pixel, &pixel, NULL);
    ask(call, F_clGetMemObjectInfo, image, MEM_TYPE, sizeof type, &type, NULL);
    if (type == IMAGE1D_ARRAY && slice_pitch)
        row_pitch = slice_pitch;
    return rows(start, region[0] * pixel, region, row_pitch, slice_pitch);
}

/* Logs a box's bytes without the gaps, if there is a `tag`; or else returns their hash. */
static word take(word call, word tag, word other, struct box box)
{
    word size = box.width * box.height * box.depth, sum = 0;
    char *packed = extent(box) == size ? NULL : malloc(size);
    for (word row = 0; packed && row < box.height * box.depth; row++) {
        word offset = row / box.height * box.slice_pitch + row % box.height * box.row_pitch;
        memcpy(packed + row * box.width, AT(box.start + offset), box.width);
    }
    const void *data = extent(box) == size ? AT(box.start) : packed;
    if (data && tag)
        log_piece(call, tag, other, data, size);
    else if (data)
        sum = hash(data, size);
    free(packed);
    return sum;
}

static void add(struct boxes *boxes, word owner, struct box box)
{
    struct owned *all = realloc(boxes->all, (boxes->count + 1) * sizeof *all);
    if (all)
        (boxes->all = all)[boxes->count++] = (struct owned){owner, box};
}

static struct box withdraw(struct boxes *boxes, word owner, word start)
{
    for (size_t i = 0; i < boxes->count; i++) {
        struct owned found = boxes->all[i];
        if (found.owner == owner && found.box.start == start) {
            boxes->all[i] = boxes->all[--boxes->count];
            return found.box;
        }
    }
    return linear(0, 0);
}

static bool is_shared(word pointer)
{
    bool found = false;
    if (lock()) {
        for (size_t i = 0; i < allocations.count; i++)
            found |= pointer - allocations.all[i].box.start < allocations.all[i].box.width;
        unlock();
    }
    return found;
}

/* Returns whether there is more to learn of it. */
static bool look(word call, struct pending *transfer)
{
    if (transfer->call != call && !is_mapped(transfer->box.start, extent(transfer->box)))
        return log_piece(call, FREED, transfer->call, NULL, 0), false;
    if (!transfer->is_write)
        take(call, SEEN, transfer->call, transfer->box);
    else if (take(call, 0, 0, transfer->box) != transfer->sum)
        return log_piece(call, CHANGED, transfer->call, NULL, 0), false;
    return ++transfer->looks < MOST_LOOKS + CHEAP_BYTES / (PAGE + extent(transfer->box));
}

/* The `command` of a queue is over; or with `all`, so is everything before it. */
static void learn(word call, word queue, word command, bool all)
{
    size_t kept = 0;
    for (struct pending *each = pending; each < pending + pending_count; each++) {
        bool in_line = each->queue == queue && (each->in_order || all);
        bool is_over = each->call == command || (in_line && each->call < command);
        bool may_be_over = !in_line && (has_wait_lists || each->queue == queue || !queue);
        if (!(is_over || may_be_over) || (look(call, each) && !is_over))
            pending[kept++] = *each;
    }
    pending_count = kept;
}

void learn_event(word call, word event)
{
    size_t at = event / 16 % EVENTS;
    bool is_known = events[at].event == event;
    learn(call, is_known ? events[at].queue : 0, is_known ? events[at].call : 0, false);
}

/* It waits for no lock: the thread may hold this one already, or one that the recorder needs. */
static void on_free(void *memory)
{
    if (!__atomic_load_n(&pending_count, __ATOMIC_RELAXED) || !memory || !try_lock())
        return;
    word size = malloc_usable_size(memory), call = 0;
    size_t kept = 0;
    for (struct pending *each = pending; each < pending + pending_count; each++) {
        if (each->box.start - (word)memory >= size) {
            pending[kept++] = *each;
            continue;
        }
        call = call ? call : log_call(functions + F_free, (word[]){(word)memory}, 1);
        log_piece(call, FREED, each->call, NULL, 0);
    }
    pending_count = kept;
    if (call)
        log_return(call, functions + F_free, 0, 0, 0);
    unlock();
}

void watch_frees(void)
{
    void (**observer)(void *) = dlsym(RTLD_DEFAULT, "clfuzz_on_free");
    if (observer)
        *observer = on_free;
}

/* The host memory of a transfer that needs no question to the driver; it is empty for any other call. */
static struct box host_of(const struct call *call, bool *is_write)
{
    const word *a = call->args;
    *is_write = call->function == F_clEnqueueWriteBuffer || call->function == F_clEnqueueWriteBufferRect;
    switch (call->function) {
    case F_clEnqueueReadBuffer:
    case F_clEnqueueWriteBuffer: return linear(a[5], a[4]);
    case F_clEnqueueReadBufferRect:
    case F_clEnqueueWriteBufferRect:
        if (!a[4] || !a[5])
            break;
        struct box box = rows(a[10], WORDS(a[5])[0], WORDS(a[5]), a[8], a[9]);
        box.start += WORDS(a[4])[0] + WORDS(a[4])[1] * box.row_pitch + WORDS(a[4])[2] * box.slice_pitch;
        return box;
    case F_clEnqueueSVMMemcpy:
    case F_clEnqueueMemcpyINTEL:
        *is_write = is_shared(a[2]);
        return *is_write == is_shared(a[3]) ? linear(0, 0) : linear(a[2 + *is_write], a[4]);
    case F_clCreateBuffer: return *is_write = true, linear(a[3], a[1] & FROM_HOST ? a[2] : 0);
    case F_clCreateBufferWithProperties: return *is_write = true, linear(a[4], a[2] & FROM_HOST ? a[3] : 0);
    }
    return linear(0, 0);
}

static struct box first_pixels(const struct call *call)
{
    const word *a = call->args + (call->function == F_clCreateImageWithProperties), *about = WORDS(a[3]);
    if (!(a[1] & FROM_HOST))
        return linear(0, 0);
    if (call->function == F_clCreateImage2D)
        return pixels(call, call->result, a[6], (word[]){a[3], a[4], 1}, a[5], 0);
    if (call->function == F_clCreateImage3D)
        return pixels(call, call->result, a[8], a + 3, a[6], a[7]);
    word region[] = {about[1], 1, 1};
    switch ((uint32_t)about[0]) { /* 2D, 3D, an array of 2D, an array of 1D */
    case 0x10F1: region[1] = about[2]; break;
    case 0x10F2: region[1] = about[2], region[2] = about[3]; break;
    case 0x10F3: region[1] = about[2], region[2] = about[4]; break;
    case IMAGE1D_ARRAY: region[1] = about[4];
    }
    return pixels(call, call->result, a[4], region, about[5], about[6]);
}

void before_transfer(struct call *call)
{
    bool is_write, unmaps = call->function == F_clEnqueueUnmapMemObject;
    struct box box = host_of(call, &is_write);
    if (extent(box) > PAGE && !is_mapped(box.start, extent(box)) && lock()) {
        log_piece(call->id, UNMAPPED, 0, NULL, 0);
        unlock();
    }
    if ((unmaps || call->function == F_clEnqueueSVMUnmap) && lock()) {
        word pointer = call->args[1 + unmaps];
        if ((box = withdraw(&write_maps, unmaps ? call->args[1] : 0, pointer)).width)
            take(call->id, DATA, 0, box);
        for (size_t i = pending_count; i--;) /* a map that nothing has waited for loses its pointer here */
            if (pending[i].box.start == pointer)
                memmove(pending + i, pending + i + 1, (--pending_count - i) * sizeof *pending);
        unlock();
    }
}

/* The box of a map, which is remembered if it is for writing. It is empty unless it is for reading. */
static struct box mapped(word owner, word flags, struct box box)
{
    if (flags & MAP_WRITES && lock()) {
        add(&write_maps, owner, box);
        unlock();
    }
    return flags & MAP_READS ? box : linear(0, 0);
}

static struct box moved_by(const struct call *call, bool *is_write)
{
    const word *a = call->args;
    struct box box = host_of(call, is_write);
    switch (call->function) {
    case F_clCreateImage:
    case F_clCreateImageWithProperties:
    case F_clCreateImage2D:
    case F_clCreateImage3D: return *is_write = true, first_pixels(call);
    case F_clEnqueueWriteImage: *is_write = true; /* fall through */
    case F_clEnqueueReadImage: return pixels(call, a[1], a[7], WORDS(a[4]), a[5], a[6]);
    case F_clEnqueueMapBuffer: return mapped(a[1], a[3], linear(call->result, a[5]));
    case F_clEnqueueSVMMap: return mapped(0, a[2], linear(a[3], a[4]));
    case F_clEnqueueMapImage:
        box = pixels(call, a[1], call->result, WORDS(a[5]), *WORDS(a[6]), a[7] ? *WORDS(a[7]) : 0);
        return mapped(a[1], a[3], box);
    }
    return box;
}

static void note_ends(const struct call *call)
{
    const word *a = call->args;
    const char *kinds = call->hook->function->kinds, *list = strstr(kinds, "AE");
    has_wait_lists |= (list && a[list - kinds]) || call->function == F_clEnqueueWaitForEvents || !*kinds;
    if (call->event) {
        size_t at = call->event / 16 % EVENTS;
        events[at].event = call->event, events[at].queue = a[0], events[at].call = call->id;
    }
    if (call->blocks || call->function == F_clFinish)
        learn(call->id, a[0], call->id, !call->blocks);
    for (uint32_t i = 0; call->function == F_clWaitForEvents && i < (uint32_t)a[0]; i++)
        learn_event(call->id, WORDS(a[1])[i]);
}

static void note_allocations(const struct call *call)
{
    const word *a = call->args;
    switch (call->function) {
    case F_clSVMAlloc:
    case F_clHostMemAllocINTEL: return add(&allocations, 0, linear(call->result, call->result ? a[2] : 0));
    case F_clDeviceMemAllocINTEL:
    case F_clSharedMemAllocINTEL: return add(&allocations, 0, linear(call->result, a[3]));
    case F_clSVMFree:
    case F_clMemFreeINTEL:
    case F_clMemBlockingFreeINTEL: withdraw(&allocations, 0, a[1]); break;
    case F_clEnqueueSVMFree:
        for (uint32_t i = 0; i < (uint32_t)a[1]; i++)
            withdraw(&allocations, 0, WORDS(a[2])[i]);
    }
}

void after_transfer(struct call *call)
{
    const word *a = call->args;
    bool is_write, is_command = !strncmp(call->hook->function->name, "clEnqueue", 9);
    struct box box = moved_by(call, &is_write);
    bool has_bytes = box.width && box.height && box.depth;
    word properties = 0;
    if (has_bytes && is_command && !call->blocks) {
        ask(call, F_clGetCommandQueueInfo, a[0], QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
        has_bytes = is_mapped(box.start, extent(box));
    } else if (has_bytes && !is_command) /* a driver need not touch what it is only lent */
        has_bytes = extent(box) <= PAGE || is_mapped(box.start, extent(box));
    if (!lock())
        return;
    if (has_bytes && is_write)
        take(call->id, DATA, 0, box);
    if (has_bytes && !is_write && call->blocks)
        take(call->id, SEEN, call->id, box);
    if (has_bytes && is_command && !call->blocks && pending_count < MOST_PENDING)
        pending[pending_count++] = (struct pending){
            call->id, a[0], is_write ? take(0, 0, 0, box) : 0, box, is_write, !(properties & OUT_OF_ORDER), 0};
    note_allocations(call);
    note_ends(call);
    unlock();
}
