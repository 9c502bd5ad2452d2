#include "harness/engines/mailbox.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

Mailbox *mailbox_open(const char *path, GError **error) {
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    /* With its blocks taken at once, a full disk shows here and not as a signal later. */
    if (file >= 0) errno = posix_fallocate(file, 0, sizeof(Mailbox));
    void *mapped = errno ? MAP_FAILED : mmap(NULL, sizeof(Mailbox), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapped == MAP_FAILED) fail_errno(error, "cannot map %s", path);
    if (file >= 0) close(file);
    return mapped == MAP_FAILED ? NULL : mapped;
}

void mailbox_close(Mailbox *mailbox) { munmap(mailbox, sizeof *mailbox); }

static void copy_letter(Letter *to, const Letter *from) {
    to->length = MIN(from->length, LONGEST_INPUT);
    to->process = from->process;
    memcpy(to->input, from->input, to->length);
}

static void put(Ring *ring, Letter *slots, size_t count, const Letter *letter) {
    if (ring->written - ring->read >= count) return;
    copy_letter(&slots[ring->written % count], letter);
    ring->written++;
}

static bool take(Ring *ring, const Letter *slots, size_t count, Letter *letter) {
    if (ring->read == ring->written) return false;
    copy_letter(letter, &slots[ring->read % count]);
    ring->read++;
    return true;
}

void mailbox_begin(Mailbox *mailbox, Bytes input) {
    mailbox->current.length = (uint32_t)input.length;
    memcpy(mailbox->current.input, input.data, input.length);
    mailbox->is_running = true;
}

void mailbox_end(Mailbox *mailbox) {
    mailbox->is_running = false;
    mailbox->executed++;
    put(&mailbox->sample_ring, mailbox->samples, SAMPLE_SLOTS, &mailbox->current);
}

void mailbox_recover(Mailbox *mailbox) {
    if (atomic_exchange(&mailbox->is_running, false))
        put(&mailbox->victim_ring, mailbox->victims, VICTIM_SLOTS, &mailbox->current);
}

bool mailbox_take_sample(Mailbox *mailbox, Letter *letter) {
    return take(&mailbox->sample_ring, mailbox->samples, SAMPLE_SLOTS, letter);
}

bool mailbox_take_victim(Mailbox *mailbox, Letter *letter) {
    return take(&mailbox->victim_ring, mailbox->victims, VICTIM_SLOTS, letter);
}
