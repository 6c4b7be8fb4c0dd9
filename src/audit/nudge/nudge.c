// Preloaded by `parity audit nudge` to disturb the maths library. preload.rs describes the two variables.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// WRAP(type, name, parameters) opens a function that stands in for `name`, and REAL(name) is the original.
#ifdef __APPLE__
#define WRAP(type, name, ...)                                                                               \
    static type nudged_##name(__VA_ARGS__);                                                                 \
    __attribute__((used, section("__DATA,__interpose"))) static const void *interpose_##name[] = {          \
        (const void *)nudged_##name, (const void *)name};                                                   \
    static type nudged_##name(__VA_ARGS__)
#define REAL(name) name
#else
#define WRAP(type, name, ...)         \
    static void *_Atomic real_##name; \
    type name(__VA_ARGS__)
#define REAL(name) ((__typeof__(&name))(real_##name ? real_##name : (real_##name = dlsym(RTLD_NEXT, #name))))
#endif

static double up, down, error;
static char notes[PATH_MAX - 64];
static bool active;
// One maths function may call another, and only the outer result is disturbed.
static _Thread_local int depth;

static void note(const char *name, const char *text) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", notes, name);
    int before = errno, file = *notes ? open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600) : -1;
    if (file >= 0) {
        // The file's name is the note, so a failure to write the rest changes no result.
        (void)!write(file, text, strlen(text));
        close(file);
    }
    errno = before;
}

// Names the program in this process as out of reach, or with NULL takes that back.
static void note_missed(const char *program) {
    char name[32], path[PATH_MAX];
    snprintf(name, sizeof name, "missed.%d", (int)getpid());
    snprintf(path, sizeof path, "%s/%s", notes, name);
    int before = errno;
    if (program) {
        note(name, program);
    } else if (*notes) {
        unlink(path);
    }
    errno = before;
}

__attribute__((constructor)) static void start(void) {
    const char *nudge = getenv("PARITY_NUDGE"), *folder = getenv("PARITY_NUDGE_NOTES");
    if (!nudge || !folder || sscanf(nudge, "%lf %lf %lf", &up, &down, &error) != 3) return;
    snprintf(notes, sizeof notes, "%s", folder);
    // These call the library only for their own ends, or beneath `Math`, which nudge.cjs disturbs already.
    const char *runtime = dlsym(RTLD_DEFAULT, "JLI_Launch")           ? "Java"
                          : dlsym(RTLD_DEFAULT, "napi_create_object") ? "a JavaScript runtime"
                                                                      : NULL;
    note_missed(runtime);
    active = !runtime;
    if (active) note("loaded", "");
}

// A fraction that depends on the value alone, so that the order of calls changes nothing.
static double draw(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint32_t mixed = (uint32_t)(bits >> 32 ^ bits) * 0x9e3779b1u;
    return (mixed ^ mixed >> 15) * 0x85ebca6bu / 0x1p32;
}

static double disturb(double result, bool has_zero, const char *called, atomic_bool *noted) {
    if (!active || depth > 0) return result;
    if (!*noted && !atomic_exchange(noted, true)) note(called, "");
    if (has_zero || !isfinite(result)) return result;
    double drawn = draw(result);
    if (drawn >= up + down) return result * (1 + error);
    // Python reads `errno` after each call, and a step from zero would set it.
    int before = errno;
    result = nextafter(result, drawn < up ? INFINITY : -INFINITY);
    errno = before;
    return result;
}

#define MATHS(name, arguments, has_zero, ...)                               \
    static atomic_bool noted_##name;                                        \
    WRAP(double, name, __VA_ARGS__) {                                       \
        depth++;                                                            \
        double result = REAL(name) arguments;                               \
        depth--;                                                            \
        return disturb(result, has_zero, "called." #name, &noted_##name);   \
    }
#define UNARY(name) MATHS(name, (x), x == 0, double x)
#define BINARY(name) MATHS(name, (x, y), x == 0 || y == 0, double x, double y)

UNARY(exp)
UNARY(log)
UNARY(sin)
UNARY(cos)
UNARY(atan)
UNARY(asin)
UNARY(acos)
BINARY(atan2)
BINARY(pow)
BINARY(hypot)

static void disturb_both(double x, double *sine, double *cosine) {
    *sine = disturb(*sine, x == 0, "called.sin", &noted_sin);
    *cosine = disturb(*cosine, x == 0, "called.cos", &noted_cos);
}

// An optimiser joins `sin` and `cos` of one angle into this call.
#ifdef __APPLE__
WRAP(struct __double2, __sincos_stret, double x) {
    struct __double2 both = __sincos_stret(x);
    disturb_both(x, &both.__sinval, &both.__cosval);
    return both;
}
#else
WRAP(void, sincos, double x, double *sine, double *cosine) {
    depth++;
    REAL(sincos)(x, sine, cosine);
    depth--;
    disturb_both(x, sine, cosine);
}
#endif

// A script may start the real engine. That counts as missed until `start` runs in it, as it won't if it is static.
#define EXEC(name, arguments, ...)         \
    WRAP(int, name, __VA_ARGS__) {         \
        note_missed(program);              \
        int result = REAL(name) arguments; \
        note_missed(NULL);                 \
        return result;                     \
    }

EXEC(execv, (program, words), const char *program, char *const words[])
EXEC(execvp, (program, words), const char *program, char *const words[])
EXEC(execve, (program, words, env), const char *program, char *const words[], char *const env[])
