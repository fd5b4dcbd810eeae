/* Tasks for gcc's side, from the rules in docs/big-jobs.md. `runtime.c` includes this.

   Each task is a thread with a stack of its own, and only the one whose turn it is runs. `main` is the process's own
   thread, and gives the others their turns whenever it pauses and once it has returned. */

#include <pthread.h>

enum { MOST_TASKS = 256, STACK_BYTES = 1 << 20 };

typedef struct {
    pthread_t thread;
    pthread_cond_t has_turn;
    void (*start)(void);
    jmp_buf abandoned;
    int is_live;
} Task;

static Task main_task = {.has_turn = PTHREAD_COND_INITIALIZER}, tasks[MOST_TASKS], *running = &main_task;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int task_count, is_over;

/* Leaves the program, in whichever task this is. Each of the others follows when it next wakes. */
static void abandon(void) {
    is_over = 1;
    longjmp(running->abandoned, 1);
}

/* Sleeps until the turn comes back, unless this task has ended. */
static void pass_turn(Task *next) {
    Task *self = running;
    int must_wait = self == &main_task || self->is_live;
    pthread_mutex_lock(&lock);
    running = next;
    pthread_cond_signal(&next->has_turn);
    while (must_wait && running != self) pthread_cond_wait(&self->has_turn, &lock);
    pthread_mutex_unlock(&lock);
}

static void switch_to(Task *next) {
    stop_if_overflowed();  /* Each thread has its own flag. */
    pass_turn(next);
    if (is_over) abandon();
}

static void *run_task(void *unused) {
    pthread_mutex_lock(&lock);  /* `world_spawn` holds it until it sleeps. */
    pthread_mutex_unlock(&lock);
    if (setjmp(running->abandoned) == 0) {
        running->start();
        stop_if_overflowed();
    }
    running->is_live = 0;
    pass_turn(&main_task);
    return NULL;
}

/* `start` runs at once, but only to evaluate the arguments. Then it calls `world_await_turn`. */
void world_spawn(void (*start)(void)) {
    world_require(running == &main_task && pauses == 0 && task_count < MOST_TASKS);
    Task *task = &tasks[task_count++];
    *task = (Task){.start = start, .is_live = 1};
    pthread_cond_init(&task->has_turn, NULL);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_mutex_lock(&lock);
    running = task;
    if (pthread_create(&task->thread, &attributes, run_task, NULL)) abort();
    while (running != &main_task) pthread_cond_wait(&main_task.has_turn, &lock);
    pthread_mutex_unlock(&lock);
    pthread_attr_destroy(&attributes);
    if (is_over) abandon();
}

void world_await_turn(void) { switch_to(&main_task); }

/* Gives each live task its turn, and tells whether any is still live. */
static int run_round(void) {
    int is_any_live = 0;
    for (Task *task = tasks; task < tasks + task_count; task++) {
        if (task->is_live) switch_to(task);
        is_any_live |= task->is_live;
    }
    return is_any_live;
}

static void end_tick(void) { world_write((Place){YIELD, 0, NO_NAME}, 0); }

void world_yield(void) {
    if (running != &main_task) {
        world_step();
        world_await_turn();
        return;
    }
    run_round();
    end_tick();
}

void world_sleep(double seconds) {
    if (task_count == 0) {
        world_write((Place){SLEEP, 0, NO_NAME}, seconds);
        return;
    }
    double ticks = isnan(seconds) || seconds > 1e6 ? INFINITY : fmax(1, ceil(2 * seconds));
    for (int tick = 0; tick < ticks; tick++) world_yield();
}

/* This runs before the frame of `main` is given up, so its locals outlive it. */
static void outlive_main(void) {
    while (run_round()) end_tick();
}

static void discard_tasks(void) {
    is_over = 1;
    for (Task *task = tasks; task < tasks + task_count; task++) {
        if (task->is_live) pass_turn(task);
        pthread_join(task->thread, NULL);
        pthread_cond_destroy(&task->has_turn);
    }
    task_count = is_over = 0;
}
