#include "fuzz/campaign/crew.h"

#include "fuzz/campaign/worker.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each place has a cache line to itself. */
enum { PLACE_STRIDE = 16, PLACES_BYTES = sizeof(uint64_t) * PLACE_STRIDE * DT_MAX_JOBS };

void dt_crew_open(struct dt_crew *crew, const struct dt_campaign *campaign) {
    void *shared =
        mmap(NULL, PLACES_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    uint64_t *places = dt_allocated(shared != MAP_FAILED ? shared : NULL);
    crew->campaign = campaign;
    for (size_t job = 0; job < campaign->jobs; job++)
        crew->posts[job] = (struct dt_post){.place = &places[job * PLACE_STRIDE]};
}

static void become_worker(const struct dt_crew *crew, size_t job, int socket, pid_t parent) {
    const struct dt_campaign *campaign = crew->campaign;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (size_t other = 0; other < campaign->jobs; other++)
        if (other == job || crew->posts[other].pid != 0) close(crew->posts[other].socket);
    if (getppid() == parent)
        dt_work(campaign->harness, campaign->series, &campaign->recorder->ledger, socket,
                crew->posts[job].place);
    dt_target_close(campaign->harness->target);
    _exit(0);
}

static bool hire(struct dt_crew *crew, size_t job) {
    struct dt_post *post = &crew->posts[job];
    int sockets[2];
    const pid_t parent = getpid();
    fflush(NULL);
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0) return false;
    post->socket = sockets[0];
    post->pid = fork();
    if (post->pid == 0) become_worker(crew, job, sockets[1], parent);
    post->pid = DT_MAX(post->pid, 0);
    close(sockets[1]);
    if (post->pid == 0) close(sockets[0]);
    return post->pid != 0;
}

bool dt_crew_assign(struct dt_crew *crew, size_t job, struct dt_range range) {
    const struct dt_post *post = &crew->posts[job];
    if (post->pid == 0 && !hire(crew, job)) return false;
    *post->place = range.first;
    send(post->socket, &range, sizeof range, MSG_NOSIGNAL); /* a death shows when we listen */
    return true;
}

void dt_crew_listen(struct dt_crew *crew) {
    struct pollfd sockets[DT_MAX_JOBS];
    const size_t jobs = crew->campaign->jobs;
    for (size_t job = 0; job < jobs; job++)
        sockets[job] =
            (struct pollfd){crew->posts[job].pid != 0 ? crew->posts[job].socket : -1, POLLIN, 0};
    const bool has_news = poll(sockets, jobs, DT_POLL_MILLISECONDS) > 0;
    for (size_t job = 0; job < jobs; job++)
        crew->posts[job].has_news = has_news && sockets[job].revents != 0;
}

void dt_crew_signal(const struct dt_crew *crew, int number) {
    for (size_t job = 0; job < crew->campaign->jobs; job++)
        if (crew->posts[job].pid != 0) kill(crew->posts[job].pid, number);
}

void dt_post_dismiss(const struct dt_post *post) {
    if (post->pid != 0) shutdown(post->socket, SHUT_WR);
}

int dt_post_vacate(struct dt_post *post) {
    int status = 0;
    close(post->socket);
    waitpid(post->pid, &status, 0);
    post->pid = 0;
    post->inbox.count = 0;
    return status;
}

void dt_crew_close(struct dt_crew *crew) {
    for (size_t job = 0; job < crew->campaign->jobs; job++)
        free(crew->posts[job].inbox.bytes);
    munmap((void *)crew->posts[0].place, PLACES_BYTES);
}
