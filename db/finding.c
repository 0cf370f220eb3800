#include "db/finding.h"

#include <stdio.h>
#include <string.h>

const char *const dt_state_names[DT_STATE_COUNT + 1] = {
    [DT_STATE_NEW] = "new",         [DT_STATE_KNOWN] = "known",
    [DT_STATE_FIXED] = "fixed",     [DT_STATE_REGRESSED] = "regressed",
    [DT_STATE_IGNORED] = "ignored",
};

/* FNV-1a, over the text and its NUL. Stores and baselines hold the result: it must never change. */
static uint64_t hash_text(uint64_t hash, const char *text) {
    const size_t bytes = strlen(text) + 1;
    for (size_t i = 0; i < bytes; i++)
        hash = (hash ^ (unsigned char)text[i]) * UINT64_C(0x100000001b3);
    return hash;
}

/* So that causes which differ only in their last letter differ in every digit of the id. */
static uint64_t mixed(uint64_t hash) {
    hash = (hash ^ hash >> 33) * UINT64_C(0xff51afd7ed558ccd);
    hash = (hash ^ hash >> 33) * UINT64_C(0xc4ceb9fe1a85ec53);
    return hash ^ hash >> 33;
}

struct dt_id dt_bug_id(const struct dt_signature *signature, const char *condition) {
    uint64_t hash = hash_text(UINT64_C(0xcbf29ce484222325), signature->family);
    hash = hash_text(hash, signature->target);
    hash = hash_text(hash, dt_outcome_names[signature->outcome]);
    hash = hash_text(hash, signature->cause);
    if (condition[0] != '\0') hash = hash_text(hash, condition);
    struct dt_id id;
    snprintf(id.text, sizeof id.text, "%012" PRIx64, mixed(hash) >> 16);
    return id;
}

struct dt_id dt_signature_id(const struct dt_signature *signature) {
    return dt_bug_id(signature, "");
}

static bool stands_whole(const struct dt_finding *finding) {
    if (dt_is_accepted(finding->state) && (finding->accepts_all || finding->is_flaky)) return true;
    for (size_t i = 0; i < finding->bugs.count; i++)
        if (finding->bugs.at[i].state != DT_STATE_FIXED || finding->state == DT_STATE_FIXED)
            return false;
    return true; /* it has no bug, or came back in a run that ended before it was shrunk */
}

size_t dt_bug_count(const struct dt_finding *finding) {
    return stands_whole(finding) ? 1 : finding->bugs.count;
}

const struct dt_finding *dt_bug_at(const struct dt_finding *finding, size_t index) {
    return stands_whole(finding) ? finding : &finding->bugs.at[index];
}

bool dt_is_flaky(const struct dt_finding *finding) {
    for (size_t i = 0; i < finding->bugs.count; i++)
        if (finding->bugs.at[i].is_flaky) return true;
    return finding->is_flaky;
}

struct dt_finding_texts dt_finding_texts(struct dt_finding *finding) {
    return (struct dt_finding_texts){{
        &finding->signature.family,
        &finding->signature.target,
        &finding->signature.cause,
        &finding->target_spec,
        &finding->target_version,
        &finding->waived,
        &finding->shrunk_case,
        &finding->answer,
        &finding->detail,
        &finding->rule,
        &finding->first_case,
        &finding->note,
        &finding->seed,
        &finding->state_note,
        &finding->condition,
        &finding->report,
    }};
}

struct dt_finding dt_finding_copy(struct dt_finding finding, struct dt_arena *arena) {
    const struct dt_finding_texts texts = dt_finding_texts(&finding);
    for (size_t i = 0; i < DT_FINDING_TEXT_COUNT; i++)
        *texts.at[i] = dt_arena_text(arena, *texts.at[i], strlen(*texts.at[i]));
    const struct dt_finding *bugs = finding.bugs.at;
    finding.bugs.at = DT_NEW(arena, struct dt_finding, finding.bugs.count);
    for (size_t i = 0; i < finding.bugs.count; i++)
        finding.bugs.at[i] = dt_finding_copy(bugs[i], arena);
    return finding;
}
