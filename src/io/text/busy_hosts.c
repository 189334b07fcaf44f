#include "io/text/busy_hosts.h"

#include <string.h>

#include "io/text/names.h"

typedef struct busy_hosts {
    trd_names nodes;
    trd_names words; /* of the file so far */
    trd_text list;
    bool named;
    const char *unknown; /* the first word that is no host */
    int64_t unknown_line;
} busy_hosts;

/* A host whose name is a plain number cannot be told from a node's number, which comes first. */
static toroid_status take_line(busy_hosts *file, trd_span line, int64_t number, toroid_error *error)
{
    const int32_t before = file->words.count;
    TRD_TRY(trd_in_line(number, trd_names_expand(&file->words, line, true, error), error));
    for (int32_t at = before; at < file->words.count; at++) {
        const char *word = file->words.name[at];
        if (trd_names_find(&file->nodes, trd_span_of(word)) >= 0) {
            file->named |= word[strspn(word, "0123456789")] != '\0';
        } else if (file->unknown == NULL) {
            file->unknown = word;
            file->unknown_line = number;
        }
    }
    trd_text_put(&file->list, file->list.length > 0 ? "," : "");
    trd_text_append(&file->list, line.start, line.length);
    return trd_pool_check(file->list.pool, "the list", error);
}

static bool is_header(const busy_hosts *file, trd_span line)
{
    const trd_span first = trd_field_of(line, ' ', 0);
    return trd_word_index(first, "nodelist|hostnames|hostname|host|node|nodes|busy") >= 0 &&
           trd_field_of(line, ' ', 1).length == 0 && trd_names_find(&file->nodes, first) < 0;
}

static toroid_status take_lines(busy_hosts *file, trd_tokenizer *tokenizer, toroid_error *error)
{
    trd_span line;
    TRD_TRY(trd_next_line(tokenizer, &line, error));
    while (line.start != NULL) {
        TRD_TRY(is_header(file, line) ? TOROID_OK
                                      : take_line(file, line, tokenizer->lines.number, error));
        TRD_TRY(trd_next_line(tokenizer, &line, error));
    }
    return TOROID_OK;
}

toroid_status trd_read_busy_hosts(trd_tokenizer *tokenizer, toroid_options *options, bool *named,
                                  toroid_error *error)
{
    trd_pool *pool = &tokenizer->lines.input->pool;
    busy_hosts file = {.nodes.pool = pool, .words.pool = pool, .list.pool = pool};
    const char *given = trd_option_text(options, TRD_OPTION_BUSY_HOSTS);
    trd_text_put(&file.list, given != NULL ? given : "");
    TRD_TRY(trd_nodes_option(options, &file.nodes, error));
    trd_lines_hold(&tokenizer->lines);
    TRD_TRY(take_lines(&file, tokenizer, error));
    trd_lines_rewind(&tokenizer->lines);
    *named = file.named;
    if (file.named && file.unknown != NULL) {
        return TRD_REFUSE_AT(file.unknown_line, error, "the busy node \"%s\" is not among --nodes",
                             trd_quote(trd_span_of(file.unknown)).text);
    }
    return file.named ? trd_option_set(options, TRD_OPTION_BUSY_HOSTS, file.list.bytes, error)
                      : TOROID_OK;
}
