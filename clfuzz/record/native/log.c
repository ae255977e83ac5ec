/* The log of one process. It is a shared mapping of a file, so it outlives any end of the process. */
#include "recorder.h"

#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { VERSION = 1, FRAMES = 8, OWN_FRAMES = 3, INLINE = 256, CHUNK = 1 << 16, GROWTH = 1 << 20 };
enum type { NAME, MODULE, CALL, PIECE, RETURN, BYTES };

static struct header {
    char magic[8];
    word version, process;
    word end; /* of the last whole record */
    word open_calls, open_builds;
    word stopped; /* an errno; EFBIG at the limit */
} *header;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static char path[PATH_MAX];
static word limit, room;
static bool is_off;

static struct chunk { word hash, at; } *chunks;
static size_t chunk_count, chunk_room;
static struct range { word low, high; } modules[256];
static size_t module_count;
static const struct function *named[1024];
static size_t name_count;

static void stop(int error)
{
    if (header)
        header->stopped = error;
    is_off = true;
    fprintf(stderr, "clfuzz: recording stops here, and the application goes on: %s\n",
            error == EFBIG ? "the trace has reached its limit" : strerror(error));
}

/* Blocks are reserved before they are touched, or a full disk would be a SIGBUS. The file is opened
   each time, since applications close descriptors that they do not know. */
static bool grow(word size)
{
    size = size + GROWTH < limit ? size + GROWTH : limit;
    int file = open(path, O_RDWR | O_CLOEXEC), error = file < 0 ? errno : posix_fallocate(file, room, size - room);
    if (!error && !header) {
        void *mapping = mmap(NULL, limit, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        error = mapping == MAP_FAILED ? errno : 0;
        header = error ? NULL : mapping;
    }
    close(file);
    if (error)
        stop(error);
    room = size;
    return !error;
}

static void forget_parent(void)
{
    pthread_mutex_init(&mutex, NULL);
    header = NULL, chunks = NULL;
    room = chunk_count = chunk_room = module_count = name_count = 0;
}

static void open_log(void)
{
    const char *folder = getenv("CLFUZZ_TRACE"), *most = getenv("CLFUZZ_TRACE_LIMIT");
    if ((is_off = !folder || !most))
        return;
    struct rlimit allowed;
    getrlimit(RLIMIT_FSIZE, &allowed);
    limit = strtoull(most, NULL, 10);
    limit = limit < allowed.rlim_cur ? limit : allowed.rlim_cur;
    int file, number = 0;
    do {
        snprintf(path, sizeof path, "%s/%d.calls", folder, ++number);
        file = open(path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
    } while (file < 0 && errno == EEXIST);
    if (file < 0)
        return stop(errno);
    close(file);
    if (grow(0))
        *header = (struct header){.magic = "clfuzz\0T", .version = VERSION, .process = getpid(), .end = sizeof *header};
}

__attribute__((constructor)) static void start(void)
{
    void *frame;
    backtrace(&frame, 1); /* the first one loads the unwinder */
    pthread_atfork(NULL, NULL, forget_parent);
}

static bool begin(void)
{
    if (!header && !is_off)
        open_log();
    bool is_on = !is_off;
    if (!is_on)
        unlock();
    return is_on;
}

bool lock(void)
{
    return !pthread_mutex_lock(&mutex) && begin();
}

bool try_lock(void)
{
    return !pthread_mutex_trylock(&mutex) && begin();
}

void unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

/* Returns where the record lies. It counts only once `end` has passed it. */
static word append(enum type type, const word *fields, size_t count, const void *rest, size_t size)
{
    word at = header->end, length = 8 + 8 * count + size, end = at + (length + 7) / 8 * 8;
    if (!is_off && end > limit)
        stop(EFBIG);
    if (is_off || (end > room && !grow(end)))
        return 0;
    word *record = (word *)((char *)header + at);
    record[0] = length | (word)type << 32;
    memcpy(record + 1, fields, 8 * count);
    memcpy(record + 1 + count, rest, size);
    __atomic_store_n(&header->end, end, __ATOMIC_RELEASE);
    return at;
}

static word mix(word state, word value)
{
    state = (state ^ value) * 0x9e3779b97f4a7c15u;
    return state ^ state >> 32;
}

word hash(const void *data, size_t size)
{
    word lanes[4] = {size, 1, 2, 3}, next[4];
    size_t at = 0;
    for (; at + sizeof next <= size; at += sizeof next) {
        memcpy(next, (const char *)data + at, sizeof next);
        for (int lane = 0; lane < 4; lane++)
            lanes[lane] = mix(lanes[lane], next[lane]);
    }
    for (; at < size; at++)
        lanes[0] = mix(lanes[0], ((const unsigned char *)data)[at]);
    return mix(mix(mix(mix(0, lanes[0]), lanes[1]), lanes[2]), lanes[3]);
}

static struct chunk *place_for(word key)
{
    size_t at = key % chunk_room;
    while (chunks[at].at && chunks[at].hash != key)
        at = (at + 1) % chunk_room;
    return chunks + at;
}

static bool make_room_for_chunk(void)
{
    if (2 * chunk_count < chunk_room)
        return true;
    struct chunk *old = chunks;
    size_t count = chunk_room;
    if (!(chunks = calloc(chunk_room = 4 * count + 1021, sizeof *chunks)))
        return stop(ENOMEM), false;
    while (count--)
        if (old[count].at)
            *place_for(old[count].hash) = old[count];
    free(old);
    return true;
}

/* Equal bytes are stored once. */
static word store(const char *data, size_t size)
{
    if (is_off || !make_room_for_chunk())
        return 0;
    word key = hash(data, size);
    struct chunk *chunk = place_for(key);
    const char *record = (char *)header + chunk->at;
    if (chunk->at && *(uint32_t *)record == 8 + size && !memcmp(record + 8, data, size))
        return chunk->at;
    chunk_count++;
    *chunk = (struct chunk){key, append(BYTES, &key, 0, data, size)};
    return chunk->at;
}

void log_piece(word call, word tag, word other, const void *data, size_t size)
{
    word fields[] = {call, tag, other, size};
    if (size <= INLINE) {
        append(PIECE, fields, 4, size ? data : "", size);
        return;
    }
    size_t count = (size + CHUNK - 1) / CHUNK;
    word *places = malloc(8 * count);
    if (!places)
        return stop(ENOMEM);
    for (size_t i = 0; i < count; i++)
        places[i] = store((const char *)data + i * CHUNK, i + 1 < count ? CHUNK : size - i * CHUNK);
    append(PIECE, fields, 4, places, 8 * count);
    free(places);
}

static int note_module(struct dl_phdr_info *module, size_t size, void *address)
{
    (void)size;
    for (const ElfW(Phdr) *part = module->dlpi_phdr; part < module->dlpi_phdr + module->dlpi_phnum; part++) {
        word low = module->dlpi_addr + part->p_vaddr, fields[] = {module->dlpi_addr, low, low + part->p_memsz};
        if (part->p_type != PT_LOAD || (word)address < low || (word)address >= fields[2])
            continue;
        char name[PATH_MAX];
        if (realpath(*module->dlpi_name ? module->dlpi_name : "/proc/self/exe", name))
            append(MODULE, fields, 3, name, strlen(name));
        modules[module_count++] = (struct range){low, fields[2]};
        return 1;
    }
    return 0;
}

static void require_module(word address)
{
    for (size_t i = 0; i < module_count; i++)
        if (modules[i].low <= address && address < modules[i].high)
            return;
    if (module_count < sizeof modules / sizeof *modules)
        dl_iterate_phdr(note_module, AT(address));
}

static word number_of(const struct function *function)
{
    word number = 0;
    while (number < name_count && named[number] != function)
        number++;
    if (number == name_count && name_count < sizeof named / sizeof *named) {
        named[name_count++] = function;
        append(NAME, &number, 1, function->name, strlen(function->name));
    }
    return number;
}

static bool builds(const struct function *function)
{
    return function == functions + F_clBuildProgram || function == functions + F_clCompileProgram ||
           function == functions + F_clLinkProgram;
}

word log_call(const struct function *function, const word *args, size_t count)
{
    static _Thread_local word thread;
    thread = thread ? thread : (word)syscall(SYS_gettid);
    word fields[2 + FRAMES] = {number_of(function), thread};
    void *frames[OWN_FRAMES + FRAMES];
    int depth = function == functions + F_clGetDeviceInfo ? 0 : backtrace(frames, OWN_FRAMES + FRAMES);
    for (int frame = OWN_FRAMES; frame < depth; frame++)
        require_module(fields[2 + frame - OWN_FRAMES] = (word)frames[frame]);
    header->open_calls++;
    header->open_builds += builds(function);
    return append(CALL, fields, 2 + FRAMES, args, 8 * count);
}

void log_return(word call, const struct function *function, word result, int32_t code, word event)
{
    word fields[] = {call, result, (word)(int64_t)code, event};
    append(RETURN, fields, 4, "", 0);
    header->open_calls--;
    header->open_builds -= builds(function);
}
