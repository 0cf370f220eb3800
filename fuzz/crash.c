#include "fuzz/crash.h"

#include "core/words.h"

#include <ctype.h>
#include <string.h>

struct line {
    const char *start, *end; /* `start` is NULL for none */
};

static struct line line_at(const char *start) {
    return (struct line){start, start + strcspn(start, "\n")};
}

static const char *find_in(struct line line, const char *part) {
    return memmem(line.start, (size_t)(line.end - line.start), part, strlen(part));
}

/* From the first place that has one of the marks, which end with NULL, to the end of its line. */
static struct line first_marked(const char *text, const char *const *marks) {
    const char *first = NULL;
    for (; *marks != NULL; marks++) {
        const char *at = strstr(text, *marks);
        if (at != NULL && (first == NULL || at < first)) first = at;
    }
    return first != NULL ? line_at(first) : (struct line){0};
}

/* The function of a frame as LLVM and the sanitizers print it: "#3 0x7f12 in name(int) a.c:4". */
static struct line function_in(struct line line) {
    const char *at = line.start + strspn(line.start, " #");
    const char *address = isdigit((unsigned char)*at) ? find_in(line, " 0x") : NULL;
    if (address == NULL) return (struct line){0};
    at = address + 1 + strcspn(address + 1, " \n");
    at += strspn(at, " ");
    if (dt_starts_with(at, "in ")) at += strlen("in ");
    if (dt_starts_with(at, "(anonymous namespace)::")) at += strlen("(anonymous namespace)::");
    const size_t length = strcspn(at, "(<\n ");
    return length > 0 ? (struct line){at, at + length} : (struct line){0};
}

/* Whether it only reports the crash. */
static bool is_handler(struct line function) {
    static const char *const starts[] = {
        "llvm::sys::", "SignalHandler", "llvm::report_", "llvm::llvm_unreachable", "__",
        "raise",       "gsignal",       "abort",         "pthread_kill",           "std::"};
    for (size_t i = 0; i < DT_COUNT(starts); i++)
        if (dt_starts_with(function.start, starts[i])) return true;
    return false;
}

static struct line top_frame(const char *text) {
    for (struct line line = line_at(text); *line.start != '\0';
         line = line_at(line.end + (*line.end != '\0'))) {
        const struct line function = function_in(line);
        if (function.start != NULL && !is_handler(function)) return function;
    }
    return (struct line){0};
}

static struct line last_line(const char *text) {
    const char *newline = strrchr(text, '\n');
    return line_at(newline != NULL ? newline + 1 : text);
}

/* A shell or a stack dump with no names says no more than the signal does. */
static bool is_only_a_signal(struct line line) {
    static const char *const signs[] = {
        "Segmentation fault",       "Aborted", "Killed", "Bus error", "Illegal instruction",
        "Floating point exception", " 0x0"};
    for (size_t i = 0; i < DT_COUNT(signs); i++)
        if (find_in(line, signs[i]) != NULL) return true;
    return false;
}

static struct line telling_part(const char *said, bool gave_up) {
    static const char *const marks[] = {"Assertion `", "Assertion '",    "Assertion failed",
                                        "LLVM ERROR",  "UNREACHABLE",    "Check failed",
                                        "what():",     "runtime error:", NULL};
    static const char *const errors[] = {"error: ", NULL};
    struct line line = first_marked(said, marks);
    if (line.start == NULL) line = top_frame(said);
    if (line.start != NULL || !gave_up) return line;
    line = strstr(said, "Traceback") == NULL ? first_marked(said, errors) : line;
    if (line.start != NULL) return line;
    line = last_line(said);
    while (is_only_a_signal(line) && line.start > said) {
        const char *newline = memrchr(said, '\n', (size_t)(line.start - 1 - said));
        line = line_at(newline != NULL ? newline + 1 : said);
    }
    return is_only_a_signal(line) || line.start == line.end ? (struct line){0} : line;
}

static bool is_path(const char *word, size_t length) {
    return length > 2 && memchr(word, '/', length) != NULL;
}

/* The length of the number at `at`, decimal or hexadecimal; 0 if there is none. */
static size_t number_length(const char *at) {
    if (dt_starts_with(at, "0x")) return 2 + strspn(at + 2, "0123456789abcdefABCDEF");
    const size_t sign = *at == '-', digits = strspn(at + sign, "0123456789");
    return digits > 0 ? sign + digits : 0;
}

static void add(struct dt_last_words *words, char letter) {
    const size_t length = strlen(words->text);
    const char last = (char)(length > 0 ? words->text[length - 1] : ' ');
    const bool repeats = letter == last && (letter == ' ' || letter == '#');
    if (length + 1 < sizeof words->text && !repeats) words->text[length] = letter;
}

static struct dt_last_words plain(struct line line, bool is_telling) {
    struct dt_last_words words = {.is_telling = is_telling};
    for (const char *at = line.start; at < line.end;) {
        const size_t word = strcspn(at, " \t\r\n"), number = number_length(at);
        if (is_path(at, word)) {
            at += word;
        } else if (number > 0) {
            add(&words, '#');
            at += number;
            at += at[0] == 'x' && isdigit((unsigned char)at[1]); /* a shape is one number */
        } else {
            add(&words, (char)(*at == '"' ? '\'' : isgraph((unsigned char)*at) ? *at : ' '));
            at++;
        }
    }
    const size_t length = strlen(words.text);
    if (length > 0 && words.text[length - 1] == ' ') words.text[length - 1] = '\0';
    return words;
}

bool dt_has_died(const struct dt_verdict *verdict) {
    return verdict->outcome == DT_CRASH &&
           (strcmp(verdict->cause, "died") == 0 || strcmp(verdict->cause, "reported") == 0);
}

struct dt_last_words dt_plain_words(const char *message) {
    return plain(line_at(message), true);
}

/* "killed by SIGSEGV" or "exited with status 3". */
static struct line ending_in(const char *detail) {
    static const char *const starts[] = {"killed by SIG", "killed by signal ",
                                         "exited with status ", NULL};
    struct line ending = first_marked(detail, starts);
    for (size_t i = 0; ending.start != NULL && starts[i] != NULL; i++) {
        if (!dt_starts_with(ending.start, starts[i])) continue;
        for (ending.end = ending.start + strlen(starts[i]); isalnum((unsigned char)*ending.end);)
            ending.end++;
    }
    return ending;
}

/* A program that gives up says why in its last line. Before a fault, that line is chatter. */
static bool has_given_up(struct line ending) {
    static const char *const faults[] = {"SIGSEGV",    "SIGBUS",     "SIGILL",     "SIGFPE",
                                         "SIGKILL",    "status 132", "status 135", "status 136",
                                         "status 137", "status 139"};
    for (size_t i = 0; ending.start != NULL && i < DT_COUNT(faults); i++)
        if (find_in(ending, faults[i]) != NULL) return false;
    return true;
}

struct dt_last_words dt_last_words(const char *detail) {
    const struct line ending = ending_in(detail);
    const char *said = ending.start != NULL ? strstr(ending.end, ": ") : NULL;
    const char *text = said != NULL ? said + 2 : ending.start == NULL ? detail : "";
    const struct line telling = telling_part(text, has_given_up(ending));
    if (telling.start != NULL) return plain(telling, true);
    if (ending.start == NULL) return plain(line_at(detail), false);
    /* The status is no number of the case, so it stays. */
    struct dt_last_words words = {0};
    memcpy(words.text, ending.start,
           DT_MIN((size_t)(ending.end - ending.start), sizeof words.text - 1));
    return words;
}

bool dt_died_alike(const struct dt_verdict *a, const struct dt_verdict *b) {
    return dt_has_died(a) && dt_has_died(b) &&
           strcmp(dt_last_words(a->detail).text, dt_last_words(b->detail).text) == 0;
}
