#include "wire/route.h"

#include <stdlib.h>

// NULL if neither is set to anything.
static const char *variable(const char *lower_case, const char *upper_case) {
    const char *value = getenv(lower_case);
    if (!value || !*value)
        value = getenv(upper_case);
    return value && *value ? value : NULL;
}

static const char *environment_proxy(bool secure) {
    const char *proxy = NULL;
    if (secure) {
        proxy = variable("https_proxy", "HTTPS_PROXY");
    } else {
        // Here an empty variable in lower case turns the other one off.
        proxy = getenv("http_proxy");
        if (!proxy)
            proxy = getenv("HTTP_PROXY");
    }
    return proxy && *proxy ? proxy : variable("all_proxy", "ALL_PROXY");
}

static Text without_outer_dots(Text name) {
    if (text_starts_with(name, TEXT(".")))
        name = text_slice(name, 1, name.length);
    if (text_ends_with(name, TEXT(".")))
        name.length--;
    return name;
}

static bool entry_covers(Text entry, Text host) {
    if (text_is(entry, "*"))
        return true;
    if (host_is_address(host))
        return host_is_in_network(host, entry);
    entry = without_outer_dots(entry);
    host = without_outer_dots(host);
    return text_equals_ignoring_case(host, entry) || host_is_below(host, entry);
}

// `no_proxy` lists domains, addresses and networks, between commas or spaces.
static bool is_exempt(Text host) {
    static const char separators[] = ", \t";
    const char *next = variable("no_proxy", "NO_PROXY");
    while (next && *next) {
        Text entry = {next, strcspn(next, separators)};
        if (entry.length && entry_covers(entry, host))
            return true;
        next += entry.length;
        next += strspn(next, separators);
    }
    return false;
}

const Resolution *resolution_find(Resolutions all, const Url *url) {
    const Resolution *chosen = NULL;
    for (size_t index = 0; index < all.count; index++) {
        const Resolution *entry = &all.items[index];
        if (entry->port != url->port)
            continue;
        // A name beats the wildcard, wherever either stands.
        if (text_equals(entry->host, url->host) || (!chosen && text_is(entry->host, "*")))
            chosen = entry;
    }
    return chosen;
}

static bool goes_to_harness(const HttpSettings *settings, const Url *url) {
    const Resolution *resolution = resolution_find(settings->resolve, url);
    Text host = resolution ? resolution->address : url->host;
    if (!settings->harness_ports || !host_is_loopback(host))
        return false;
    for (size_t index = 0; index < settings->harness_ports->count; index++)
        if (settings->harness_ports->items[index] == url->port)
            return true;
    return false;
}

bool route_ends_at_harness(const HttpSettings *settings, const Url *url) {
    return !settings->unix_socket && !route_choose(settings, url).proxy && goes_to_harness(settings, url);
}

Route route_choose(const HttpSettings *settings, const Url *url) {
    if (settings->unix_socket)
        return (Route){0};
    if (settings->proxy)
        return (Route){.proxy = *settings->proxy ? settings->proxy : NULL};

    const char *proxy = environment_proxy(url->secure);
    if (!proxy || is_exempt(url->host))
        return (Route){0};
    if (goes_to_harness(settings, url))
        return (Route){.spares_harness = true};
    return (Route){.proxy = proxy};
}

static bool proxy_starts_with(Route route, Text prefix) {
    return route.proxy && text_starts_with_ignoring_case(text_of(route.proxy), prefix);
}

bool route_has_secure_proxy(Route route) {
    return proxy_starts_with(route, TEXT("https://"));
}

bool route_has_http_proxy(Route route) {
    bool is_socks = proxy_starts_with(route, TEXT("socks")) && strstr(route.proxy, "://");
    return route.proxy && !is_socks;
}
