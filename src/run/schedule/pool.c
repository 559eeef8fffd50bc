#include "run/schedule/pool.h"

#include "base/file.h"
#include "lang/lang.h"
#include "run/run.h"
#include "system/machine.h"
#include "system/stacks.h"

#include <stdlib.h>
#include <sys/resource.h>

enum {
    FILES_OF_RUN = 16,   // the standard streams, reports, and waiting for signals
    FILES_OF_WORKER = 4, // a client with one connection, and a file being read
    // A test may open any number of connections, so snag asks for far more than it needs.
    FILES_WANTED = 1 << 16,
};

typedef struct {
    Pool *pool;
    pthread_t thread;
} Worker;

struct Pool {
    PoolJobs jobs;
    // Each worker but the leader waits at the gate until it is opened.
    pthread_mutex_t gate;
    pthread_cond_t gate_opened;
    bool gate_is_open;
    bool cancelled;
    Stacks stacks;
    size_t count;
    Worker workers[];
};

static size_t smaller(size_t left, size_t right) {
    return left < right ? left : right;
}

// Returns the limit that is in force afterwards.
static size_t raise_file_limit(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return FILES_WANTED;
    struct rlimit raised = {smaller(limit.rlim_max, FILES_WANTED), limit.rlim_max};
    if (raised.rlim_cur > limit.rlim_cur && setrlimit(RLIMIT_NOFILE, &raised) == 0)
        return raised.rlim_cur;
    return limit.rlim_cur;
}

bool pool_plan(size_t jobs, size_t test_count, size_t *worker_count, Buffer *error) {
    size_t files = raise_file_limit();
    size_t fitting = 0;
    if (files > FILES_OF_RUN)
        fitting = (files - FILES_OF_RUN) / FILES_OF_WORKER;

    // A number that was asked for is never lowered to fit the files, since tests may count on overlapping.
    size_t wanted = jobs;
    if (jobs == 0)
        wanted = smaller(machine_processors(), fitting);
    wanted = smaller(wanted, smaller(test_count, WORKER_LIMIT));

    *worker_count = wanted > 0 ? wanted : 1;
    if (*worker_count <= fitting)
        return true;
    return fail_with(error,
                     "cannot raise the limit on open files from %zu to the %zu that %zu worker(s) need; "
                     "lower --jobs, or raise the hard limit (ulimit -Hn)",
                     files, FILES_OF_RUN + *worker_count * FILES_OF_WORKER, *worker_count);
}

static void *worker_main(void *argument) {
    Worker *worker = argument;
    Pool *pool = worker->pool;
    if (worker == pool->workers) {
        pool->jobs.lead(pool->jobs.context, pool);
        return NULL;
    }
    pthread_mutex_lock(&pool->gate);
    while (!pool->gate_is_open)
        pthread_cond_wait(&pool->gate_opened, &pool->gate);
    pthread_mutex_unlock(&pool->gate);

    if (!pool->cancelled)
        pool->jobs.work(pool->jobs.context, (int)(worker - pool->workers));
    return NULL;
}

// Returns 0 or an errno value.
static int worker_start(Pool *pool, size_t index) {
    pthread_attr_t attributes;
    int cause = pthread_attr_init(&attributes);
    if (cause != 0)
        return cause;
    Worker *worker = &pool->workers[index];
    worker->pool = pool;
    cause = stacks_assign(&pool->stacks, index, &attributes);
    if (cause == 0)
        cause = pthread_create(&worker->thread, &attributes, worker_main, worker);
    pthread_attr_destroy(&attributes);
    return cause;
}

static void open_gate(Pool *pool) {
    pthread_mutex_lock(&pool->gate);
    pool->gate_is_open = true;
    pthread_cond_broadcast(&pool->gate_opened);
    pthread_mutex_unlock(&pool->gate);
}

static void join_from(Pool *pool, size_t first) {
    for (size_t index = first; index < pool->count; index++)
        pthread_join(pool->workers[index].thread, NULL);
}

static void pool_free(Pool *pool) {
    stacks_free(&pool->stacks);
    pthread_cond_destroy(&pool->gate_opened);
    pthread_mutex_destroy(&pool->gate);
    free(pool);
}

static void pool_cancel(Pool *pool, size_t first_started) {
    pool->cancelled = true;
    open_gate(pool);
    join_from(pool, first_started);
    pool_free(pool);
}

Pool *pool_start(size_t worker_count, PoolJobs jobs, Buffer *error) {
    Pool *pool = calloc(1, sizeof(Pool) + worker_count * sizeof(Worker));
    if (!pool) {
        fail_out_of_memory(error);
        return NULL;
    }
    pool->jobs = jobs;
    pool->count = worker_count;
    pool->gate = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    pool->gate_opened = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    machine_prepare(worker_count, FILES_OF_RUN + worker_count * FILES_OF_WORKER);
    int cause = stacks_reserve(&pool->stacks, worker_count, VM_THREAD_STACK_SIZE);
    // The leader comes last, since it sets to work at once.
    for (size_t index = worker_count; index-- > 0;) {
        if (cause == 0)
            cause = worker_start(pool, index);
        if (cause == 0)
            continue;
        pool_cancel(pool, index + 1);
        buffer_printf(error, "cannot create a thread for worker %zu of %zu: ", worker_count - index,
                      worker_count);
        fail_with_errno(error, cause);
        buffer_add_string(error, "; lower --jobs, or raise the limits on processes and address space");
        return NULL;
    }
    return pool;
}

void pool_work(Pool *pool) {
    open_gate(pool);
    pool->jobs.work(pool->jobs.context, 0);
    join_from(pool, 1);
}

void pool_finish(Pool *pool) {
    pthread_join(pool->workers[0].thread, NULL);
    pool_free(pool);
}

void pool_abandon(Pool *pool) {
    pthread_detach(pool->workers[0].thread);
}
