#include "system/temp_folder.h"

#include "base/file.h"
#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_TEMPLATE "/snag-XXXXXX"
#define PLAIN_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789/._-"

// Each level holds a descriptor and a frame of the stack.
enum { DEPTH_LIMIT = 2048 };

// The path goes into shell commands as it is, where a space could make `rm -r {temp}/x` remove something
// else.
static const char *choose_parent(void) {
    const char *wanted = getenv("TMPDIR");
    if (!wanted || wanted[0] != '/')
        return "/tmp";
    size_t length = strlen(wanted);
    bool is_plain = strspn(wanted, PLAIN_CHARACTERS) == length;
    bool fits = length + sizeof NAME_TEMPLATE <= PATH_MAX;
    return is_plain && fits ? wanted : "/tmp";
}

bool temp_folder_create(TempFolder *folder, Buffer *error) {
    Text parent = path_without_last_slashes(text_of(choose_parent()));

    (void)snprintf(folder->path, sizeof folder->path, "%.*s" NAME_TEMPLATE, TEXT_ARGUMENTS(parent));
    if (mkdtemp(folder->path))
        return true;

    int cause = errno;
    folder->path[0] = '\0';
    buffer_printf(error, "cannot create a folder for {temp} in %s: ", choose_parent());
    return fail_with_errno(error, cause);
}

// Everything goes by descriptors, so that a symlink put in a folder's place midway leads nowhere. This and
// the next return 0 or an errno value.
static int remove_entry(int parent, const char *name, dev_t device, int depth);

static int remove_contents(int parent, const char *name, dev_t device, int depth) {
    int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    DIR *directory = fdopendir(descriptor);
    if (!directory) {
        int cause = errno;
        close(descriptor);
        return cause;
    }

    int first_cause = 0;
    for (const struct dirent *entry; (entry = readdir(directory));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        int cause = remove_entry(descriptor, entry->d_name, device, depth + 1);
        if (first_cause == 0)
            first_cause = cause;
    }
    closedir(directory);
    return first_cause;
}

static int remove_entry(int parent, const char *name, dev_t device, int depth) {
    struct stat status;
    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT ? 0 : errno;
    if (!S_ISDIR(status.st_mode))
        return unlinkat(parent, name, 0) == 0 ? 0 : errno;
    if (status.st_dev != device)
        return EBUSY;
    if (depth == DEPTH_LIMIT)
        return ENAMETOOLONG;

    // Only where it must: root seldom needs to, and so cannot be led by a symlink to change another file.
    bool is_open = faccessat(parent, name, R_OK | W_OK | X_OK, AT_EACCESS) == 0;
    if (!is_open)
        is_open = fchmodat(parent, name, S_IRWXU, 0) == 0;

    // A folder that stays shut may still be empty, and can then be removed.
    int cause = is_open ? remove_contents(parent, name, device, depth) : errno;
    if (unlinkat(parent, name, AT_REMOVEDIR) == 0)
        return 0;
    return cause != 0 ? cause : errno;
}

bool temp_folder_remove(const TempFolder *folder) {
    struct stat status;
    if (folder->path[0] == '\0')
        return true;
    if (lstat(folder->path, &status) != 0)
        return errno == ENOENT;

    errno = remove_entry(AT_FDCWD, folder->path, status.st_dev, 0);
    return errno == 0;
}
