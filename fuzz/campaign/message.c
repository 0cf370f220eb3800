#include "fuzz/campaign/message.h"

#include <string.h>

enum { TEXT_COUNT = DT_FINDING_TEXT_COUNT + 1 };

static const char **text_at(struct dt_message *message, size_t index) {
    return index < DT_FINDING_TEXT_COUNT ? dt_finding_texts(&message->finding).at[index]
                                         : &message->text;
}

void dt_message_write(FILE *out, struct dt_message message) {
    fwrite(&message, sizeof message, 1, out);
    for (size_t i = 0; i < TEXT_COUNT; i++) {
        if (*text_at(&message, i) != NULL) fputs(*text_at(&message, i), out);
        fputc('\0', out);
    }
}

size_t dt_message_read(const char *bytes, size_t count, struct dt_message *message) {
    size_t used = sizeof *message;
    if (count < used) return 0;
    memcpy(message, bytes, used);
    for (size_t i = 0; i < TEXT_COUNT; i++) {
        const char *end = memchr(bytes + used, '\0', count - used);
        if (end == NULL) return 0;
        *text_at(message, i) = bytes + used;
        used = (size_t)(end + 1 - bytes);
    }
    return used;
}
