#include "reports/explain.h"

#include "core/case.h"
#include "core/draft.h"
#include "core/json.h"
#include "lowering/engine/engine.h"
#include "reports/finding.h"
#include "reports/view.h"
#include "reports/wording.h"

#include <string.h>

enum { MAX_TEXT_BYTES = 4000 };

static void add_text(struct dt_page *page, const char *label, const char *text) {
    if (text[0] != '\0')
        dt_page_say(page, label, "%s", dt_clipped(text, MAX_TEXT_BYTES, page->arena));
}

static void add_sentence(struct dt_page *page, const struct dt_case *any) {
    struct dt_draft draft;
    dt_views[any->family->id]->describe(dt_draft_open(&draft), any);
    dt_page_say(page, "case", "%s.", dt_draft_close(&draft, page->arena));
}

static void add_verdict(struct dt_page *page, enum dt_outcome outcome, const char *detail) {
    dt_page_say(page, "verdict", "%s (%s)%s%s", dt_outcome_names[outcome],
                dt_class_names[dt_class_of(outcome)], detail[0] != '\0' ? ": " : "",
                dt_clipped(detail, MAX_TEXT_BYTES, page->arena));
}

static void add_rule(struct dt_page *page, const struct dt_family *family, const char *id) {
    static const char *const meanings[] = {
        [DT_BASIS_VENDOR] = "stated in the vendor's documents or code",
        [DT_BASIS_INFERRED] = "follows from the vendor's material, which does not state it",
        [DT_BASIS_OURS] = "difftest needs it to give a case one meaning"};
    const struct dt_oracle *oracle = dt_oracles[family->id];
    for (size_t row = 0; row < oracle->rule_count; row++) {
        const struct dt_rule *rule = &oracle->rules[row];
        if (strcmp(rule->id, id) != 0) continue;
        dt_page_say(page, "rule", "%s.%s: %s", family->name, rule->id, rule->text);
        dt_page_say(page, "basis", "%s (%s)", dt_basis_names[rule->basis], meanings[rule->basis]);
        return;
    }
    add_text(page, "rule", id);
}

static struct dt_answer ask_engine(const struct dt_case *any, struct dt_arena *arena) {
    struct dt_target *engine = dt_engine_open(&(struct dt_target_options){.spec = "engine"}, NULL);
    struct dt_answer answer = dt_unsupported("");
    struct dt_error error;
    engine->lower(engine, &any, 1, &answer, arena, &error);
    dt_target_close(engine);
    return answer;
}

static void add_case_alone(struct dt_page *page, const struct dt_case *any) {
    const struct dt_view *view = dt_views[any->family->id];
    if (view->show_case != NULL) view->show_case(page, any);
}

static const struct dt_case *judged_case(const struct dt_case *any,
                                         const struct dt_answer *answer) {
    return answer->restated != NULL ? answer->restated : any;
}

static void add_evidence(struct dt_page *page, const struct dt_attempt *attempt) {
    struct dt_trial judged = attempt->trial;
    const struct dt_trial *trial = &judged;
    judged.any = judged_case(trial->any, &attempt->answer);
    if (attempt->answer.kind != DT_ANSWER_PROGRAM) {
        add_case_alone(page, trial->any);
        return;
    }
    const struct dt_answer engine = ask_engine(trial->any, page->arena);
    if (engine.kind == DT_ANSWER_REFUSED)
        dt_page_say(page, "hint", "the engine refuses this case: %s", engine.text);
    dt_views[trial->any->family->id]->show(page, trial, attempt->answer.program, engine.program);
}

void dt_explain(FILE *out, const struct dt_attempt *attempt, const char *note) {
    const struct dt_trial *trial = &attempt->trial;
    struct dt_page page = {.arena = trial->arena};
    add_sentence(&page, trial->any);
    add_text(&page, "note", note);
    add_verdict(&page, trial->verdict.outcome, trial->verdict.detail);
    if (trial->verdict.rule != NULL)
        add_rule(&page, judged_case(trial->any, &attempt->answer)->family, trial->verdict.rule->id);
    add_evidence(&page, attempt);
    dt_page_code(&page, "json", dt_json_in_arena(dt_case_write(trial->any), page.arena));
    dt_put_page(out, &page, dt_wants_colour(out));
}

void dt_outline_finding(struct dt_page *page, const struct dt_finding *finding) {
    add_text(page, "note", finding->note);
    add_verdict(page, finding->signature.outcome, finding->detail);
}

void dt_explain_finding(struct dt_page *page, const struct dt_finding *finding) {
    struct dt_error error;
    struct dt_terms *terms = DT_NEW(page->arena, struct dt_terms, 1);
    *terms = (struct dt_terms){.fold_depth = (int32_t)finding->fold_depth, .thorough = true};
    const struct dt_case *any = dt_case_parse(finding->shrunk_case, page->arena, &error);
    if (any != NULL) add_sentence(page, any);
    dt_outline_finding(page, finding);
    struct dt_attempt attempt = {0};
    if (any != NULL) {
        attempt.answer =
            dt_answer_parse(any->family, finding->answer, strlen(finding->answer), page->arena);
        add_rule(page, judged_case(any, &attempt.answer)->family, finding->rule);
    }
    if (any == NULL || !dt_waive(terms, finding->waived, &error)) {
        dt_page_say(page, "today", "the stored case cannot be judged: %s", error.text);
        return;
    }
    if (dt_class_of(finding->signature.outcome) == DT_CLASS_BROKEN &&
        attempt.answer.kind != DT_ANSWER_PROGRAM) {
        add_case_alone(page, judged_case(any, &attempt.answer));
        return;
    }
    attempt.trial = dt_judge(any, &attempt.answer, terms, page->arena);
    const struct dt_verdict *verdict = &attempt.trial.verdict;
    if (verdict->outcome != finding->signature.outcome)
        dt_page_say(page, "today", "this release judges the stored answer otherwise: %s%s%s",
                    dt_outcome_names[verdict->outcome], verdict->detail[0] != '\0' ? ": " : "",
                    dt_clipped(verdict->detail, MAX_TEXT_BYTES, page->arena));
    add_evidence(page, &attempt);
}

static void add_bugs(struct dt_page *page, const struct dt_finding *finding) {
    enum { MAX_BUGS_SHOWN = 20 };
    for (size_t i = 0; i < DT_MIN(dt_bug_count(finding), (size_t)MAX_BUGS_SHOWN); i++) {
        const struct dt_finding *bug = dt_bug_at(finding, i);
        if (bug->condition[0] == '\0' && bug->report[0] == '\0' && !bug->is_flaky) continue;
        dt_page_say(page, "bug", "%s, %s%s%s%.12s%s%s", dt_finding_id(bug).text,
                    dt_state_names[bug->state], bug->is_flaky ? ", flaky" : "",
                    bug->report[0] != '\0' ? ", one with " : "", bug->report,
                    bug->condition[0] != '\0' ? ": when " : "",
                    dt_clipped(bug->condition, MAX_TEXT_BYTES, page->arena));
    }
    if (dt_bug_count(finding) > MAX_BUGS_SHOWN)
        dt_page_say(page, "bug", "%zu more; --json has all",
                    dt_bug_count(finding) - MAX_BUGS_SHOWN);
}

void dt_add_provenance(struct dt_page *page, const struct dt_finding *finding,
                       const char *store_path) {
    dt_page_say(page, "state", "%s, met %" PRId64 " time%s%s%s", dt_state_names[finding->state],
                finding->count, dt_plural(finding->count), finding->state_note[0] ? ": " : "",
                dt_clipped(finding->state_note, MAX_TEXT_BYTES, page->arena));
    add_bugs(page, finding);
    dt_page_say(page, "target", "%s%s%s", finding->signature.target,
                finding->target_version[0] != '\0' ? ", version " : "", finding->target_version);
    add_text(page, "waived", finding->waived);
    if (finding->seed[0] != '\0')
        dt_page_say(page, "found", "with seed %s, as case %" PRId64 "%s", finding->seed,
                    finding->case_number, finding->is_shrunk ? "" : "; not shrunk to the end");
    dt_page_code(page, "json", finding->shrunk_case);
    struct dt_draft draft;
    dt_put_replay_command(dt_draft_open(&draft), finding, store_path);
    dt_page_code(page, "replay", dt_draft_close(&draft, page->arena));
}
