#include "fuzz/model/pack.h"

#include "fuzz/model/input.h"

static const uint8_t MAGIC[] = {'J', 'V', 'D', 1};

void case_pack(const Case *test_case, Output *out) {
    put_bytes(out, MAGIC, sizeof MAGIC);
    VEC_FOREACH (member, test_case->classes) {
        put_u2(out, (uint32_t)strlen(member->name));
        put_bytes(out, member->name, strlen(member->name));
        put_u4(out, (uint32_t)member->bytes.length);
        put_bytes(out, member->bytes.data, member->bytes.length);
    }
}

static Bytes take_run(Input *in, size_t length) {
    Bytes run = {in->data + in->at, length};
    input_skip(in, length);
    return run;
}

bool case_unpack(Bytes bytes, Case *out) {
    if (bytes.length <= sizeof MAGIC || memcmp(bytes.data, MAGIC, sizeof MAGIC) != 0) return false;
    for (Input in = {bytes.data, sizeof MAGIC, bytes.length, false}; in.at < in.end;) {
        Bytes name = take_run(&in, take_u2(&in));
        Bytes file = take_run(&in, take_u4(&in));
        if (in.failed || memchr(name.data, '\0', name.length)) return false;
        case_add(out, arena_string(&out->arena, (const char *)name.data, name.length), file);
    }
    return true;
}
