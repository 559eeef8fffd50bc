// wslay does the framing, checks UTF-8, and answers pings and closes. Two things are kept from it:
//
//  - Collecting a message. It would allocate for each fragment, so a limit on bytes would be none on memory.
//  - Reading ahead. It acts on all that it has read, and so would answer a close before the script has seen,
//    and replied to, the message in front of it. So it is fed one frame at a time, and only until a message
//    is whole.
#include "http/websocket.h"

#include "base/list.h"
#include "base/quantity.h"
#include "http/handshake.h"

#include <openssl/rand.h>
#include <wslay/wslay.h>

enum {
    CONNECTION_SIZE = 128 << 10, // about what libcurl, OpenSSL and wslay hold for an open one
    OUTGOING_PIECE_SIZE = 64 << 10,
    // A server that sends pings and reads no pongs is not read either, once this many are waiting.
    UNSENT_PONG_LIMIT = 1000,
    // These were registered after RFC 6455, and wslay takes them for errors.
    CODE_SERVICE_RESTART = 1012,
    CODE_BAD_GATEWAY = 1014,
};

struct WebSocket {
    Channel channel;
    wslay_event_context_ptr frames; // NULL once all is over
    Buffer protocol;
    Buffer outgoing; // frames, or a piece of a long one
    size_t written;  // of those bytes
    size_t max_body;
    size_t memory; // of the current wait
    bool cannot_write;

    // The frame that is coming in.
    uint64_t payload_left; // to be fed to wslay; 0 while a header is read
    uint8_t opcode;
    bool pauses;    // it has ended, and wslay gets no more in this turn
    Buffer control; // the payload of a close

    WebSocketMessage partial;
    LIST(WebSocketMessage) backlog; // whole, and from `backlog_start` on not yet received
    size_t backlog_start;
    size_t backlog_size;

    WebSocketState state;
    int code;
    Buffer reason;
};

// The end

// Returns whether it was still open, since the first cause is the one that counts.
static bool end_as(WebSocket *socket, WebSocketState state, int code) {
    if (socket->state != WEBSOCKET_OPEN)
        return false;
    socket->state = state;
    socket->code = code;
    return true;
}

// Tells the server why, and reads no more. Returns as end_as does.
static bool give_up(WebSocket *socket, WebSocketState state, uint16_t code) {
    wslay_event_shutdown_read(socket->frames);
    wslay_event_queue_close(socket->frames, code, NULL, 0);
    return end_as(socket, state, code);
}

static void break_at_limit(WebSocket *socket, const char *before, size_t limit, const char *after) {
    if (!give_up(socket, WEBSOCKET_BROKEN, WSLAY_CODE_MESSAGE_TOO_BIG))
        return;
    buffer_add_string(&socket->reason, before);
    buffer_add_size(&socket->reason, limit);
    buffer_add_string(&socket->reason, after);
}

static void note_close(WebSocket *socket, int code) {
    if (end_as(socket, WEBSOCKET_CLOSED, code))
        buffer_add(&socket->reason, text_slice(buffer_text(&socket->control), sizeof(uint16_t), SIZE_MAX));
}

static void release_connection(WebSocket *socket) {
    if (socket->frames)
        wslay_event_context_free(socket->frames);
    socket->frames = NULL;
    channel_close(&socket->channel);
    buffer_free(&socket->outgoing);
    buffer_free(&socket->partial.bytes);
}

// wslay's callbacks

static ssize_t feed_bytes(wslay_event_context_ptr frames, uint8_t *bytes, size_t room, int flags,
                          void *context) {
    (void)flags;
    WebSocket *socket = context;
    Text unread = channel_unread(&socket->channel);
    // Where a frame ends is known only once its header has been read.
    uint64_t most = socket->payload_left > 0 ? socket->payload_left : 1;
    size_t count = unread.length < room ? unread.length : room;
    if (count > most)
        count = (size_t)most;

    bool is_enough = socket->pauses || socket->state != WEBSOCKET_OPEN;
    if (count == 0 || is_enough) {
        wslay_event_set_error(frames, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    memcpy(bytes, unread.bytes, count);
    socket->channel.consumed += count;
    return (ssize_t)count;
}

static void start_frame(wslay_event_context_ptr frames,
                        const struct wslay_event_on_frame_recv_start_arg *frame, void *context) {
    (void)frames;
    WebSocket *socket = context;
    socket->opcode = frame->opcode;
    socket->payload_left = frame->payload_length;
    buffer_clear(&socket->control);
    if (wslay_is_ctrl_frame(frame->opcode))
        return;

    uint64_t size = socket->partial.bytes.length + frame->payload_length;
    if (size > socket->max_body)
        break_at_limit(socket, "a message is larger than the limit of ", socket->max_body, " (max_body)");
    else if (size > socket->memory)
        give_up(socket, WEBSOCKET_NO_MEMORY, WSLAY_CODE_MESSAGE_TOO_BIG);
}

static void take_piece(wslay_event_context_ptr frames,
                       const struct wslay_event_on_frame_recv_chunk_arg *piece, void *context) {
    (void)frames;
    WebSocket *socket = context;
    socket->payload_left -= piece->data_length;
    Buffer *payload = wslay_is_ctrl_frame(socket->opcode) ? &socket->control : &socket->partial.bytes;
    buffer_add(payload, (Text){(const char *)piece->data, piece->data_length});
    if (payload->failed)
        give_up(socket, WEBSOCKET_NO_MEMORY, WSLAY_CODE_MESSAGE_TOO_BIG);
}

static void end_frame(wslay_event_context_ptr frames, void *context) {
    WebSocket *socket = context;
    socket->pauses = true;
    if (socket->opcode != WSLAY_CONNECTION_CLOSE || socket->control.length < sizeof(uint16_t))
        return;
    const uint8_t *payload = (const uint8_t *)socket->control.bytes;
    uint16_t code = (uint16_t)(payload[0] << 8 | payload[1]);
    if (code >= CODE_SERVICE_RESTART && code <= CODE_BAD_GATEWAY) {
        wslay_event_queue_close(frames, code, NULL, 0);
        note_close(socket, code);
    }
}

static void end_message(wslay_event_context_ptr frames, const struct wslay_event_on_msg_recv_arg *message,
                        void *context) {
    (void)frames;
    WebSocket *socket = context;
    if (message->opcode == WSLAY_CONNECTION_CLOSE)
        note_close(socket, message->status_code ? message->status_code : WSLAY_CODE_NO_STATUS_RCVD);
    if (wslay_is_ctrl_frame(message->opcode) || socket->state != WEBSOCKET_OPEN)
        return;

    socket->partial.is_text = message->opcode == WSLAY_TEXT_FRAME;
    if (!LIST_PUSH(&socket->backlog, socket->partial)) {
        give_up(socket, WEBSOCKET_NO_MEMORY, WSLAY_CODE_MESSAGE_TOO_BIG);
        return;
    }
    socket->backlog_size += sizeof socket->partial + socket->partial.bytes.capacity;
    socket->partial = (WebSocketMessage){0};
}

// wslay hands over a frame's header and its payload apart, which would make two packets of every message.
static ssize_t gather_bytes(wslay_event_context_ptr frames, const uint8_t *bytes, size_t size, int flags,
                            void *context) {
    (void)flags;
    WebSocket *socket = context;
    if (socket->outgoing.length >= OUTGOING_PIECE_SIZE) {
        wslay_event_set_error(frames, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    buffer_add(&socket->outgoing, (Text){(const char *)bytes, size});
    if (!socket->outgoing.failed)
        return (ssize_t)size;
    wslay_event_set_error(frames, WSLAY_ERR_CALLBACK_FAILURE);
    return -1;
}

static int make_mask(wslay_event_context_ptr frames, uint8_t *mask, size_t size, void *context) {
    (void)frames, (void)context;
    return RAND_bytes(mask, (int)size) == 1 ? 0 : -1;
}

// Moving bytes

static bool has_unsent(WebSocket *socket) {
    return socket->frames && !socket->cannot_write &&
           (socket->outgoing.length > 0 || wslay_event_want_write(socket->frames));
}

// Writes one piece. Returns whether that went without blocking.
static bool write_piece(WebSocket *socket) {
    // What has blocked must be offered again as it was.
    if (socket->outgoing.length == 0 && wslay_event_send(socket->frames) != 0) {
        socket->cannot_write = true;
        end_as(socket, WEBSOCKET_NO_MEMORY, WSLAY_CODE_ABNORMAL_CLOSURE);
        return true;
    }
    Text rest = text_slice(buffer_text(&socket->outgoing), socket->written, SIZE_MAX);
    ChannelResult result = channel_write(&socket->channel, &rest);
    socket->written = socket->outgoing.length - rest.length;
    if (rest.length == 0) {
        buffer_clear(&socket->outgoing);
        socket->written = 0;
    }

    // What the server sent before it hung up can still be read, and may say why.
    if (result == CHANNEL_LOST)
        socket->cannot_write = true;
    return result != CHANNEL_BLOCKED;
}

// Gives wslay the unread input, up to the end of a frame.
static void parse_frame(WebSocket *socket) {
    socket->pauses = false;
    while (!socket->pauses && socket->state == WEBSOCKET_OPEN &&
           channel_unread(&socket->channel).length > 0) {
        int result = wslay_event_recv(socket->frames);
        if (result == WSLAY_ERR_NOMEM) {
            give_up(socket, WEBSOCKET_NO_MEMORY, WSLAY_CODE_INTERNAL_SERVER_ERROR);
        } else if (result != 0 || !wslay_event_get_read_enabled(socket->frames)) {
            if (give_up(socket, WEBSOCKET_BROKEN, WSLAY_CODE_PROTOCOL_ERROR))
                buffer_add_string(&socket->reason,
                                  "the server sent a malformed frame, or text that is not UTF-8");
        }
    }
}

// Reads at most one frame. Returns whether that went without blocking.
static bool read_piece(WebSocket *socket) {
    ChannelResult result = CHANNEL_MOVED;
    if (channel_unread(&socket->channel).length == 0)
        result = channel_read(&socket->channel);

    if (result == CHANNEL_MOVED) {
        parse_frame(socket);
    } else if (result == CHANNEL_LOST) {
        socket->cannot_write = true;
        end_as(socket, WEBSOCKET_DROPPED, WSLAY_CODE_ABNORMAL_CLOSURE);
    } else if (result == CHANNEL_NO_MEMORY) {
        give_up(socket, WEBSOCKET_NO_MEMORY, WSLAY_CODE_INTERNAL_SERVER_ERROR);
    }
    return result != CHANNEL_BLOCKED;
}

static bool may_read(WebSocket *socket) {
    if (socket->state != WEBSOCKET_OPEN)
        return false;
    return socket->cannot_write || wslay_event_get_queued_msg_count(socket->frames) < UNSENT_PONG_LIMIT;
}

// Writes if it can, else reads if it can, and else waits until it can do either. Reading while a write is
// blocked keeps a server that echoes from blocking in turn.
static void take_turn(WebSocket *socket, const WebSocketWait *wait) {
    socket->memory = wait->memory;
    if (has_unsent(socket) && write_piece(socket))
        return;
    if (may_read(socket) && read_piece(socket))
        return;
    channel_wait(&socket->channel, may_read(socket), has_unsent(socket), &wait->until);
}

// Sends what can go without waiting, such as a pong or the answer to a close, and hangs up if all is over.
static void settle(WebSocket *socket) {
    while (has_unsent(socket) && write_piece(socket))
        continue;
    if (socket->state != WEBSOCKET_OPEN)
        release_connection(socket);
}

static bool flush(WebSocket *socket, WebSocketWait *wait) {
    while (has_unsent(socket) && socket->state == WEBSOCKET_OPEN &&
           deadline_check(&wait->until) == STOP_NONE) {
        take_turn(socket, wait);
        if (socket->backlog_size > WEBSOCKET_BACKLOG_LIMIT + socket->max_body)
            break_at_limit(socket,
                           "while the server took nothing, its own messages piled up past the limit of ",
                           WEBSOCKET_BACKLOG_LIMIT, " beyond max_body");
    }
    bool is_sent = !has_unsent(socket) && !socket->cannot_write;

    // The server has hung up, so there is an end to what it sent, and that may say why.
    while (socket->cannot_write && socket->state == WEBSOCKET_OPEN && read_piece(socket))
        continue;
    if (socket->state != WEBSOCKET_OPEN)
        settle(socket);
    return is_sent;
}

// The interface

HttpResult websocket_open(HttpClient *client, const HttpRequest *request, const HttpTerms *terms,
                          WebSocket **opened) {
    static const struct wslay_event_callbacks callbacks = {
        feed_bytes, gather_bytes, make_mask, start_frame, take_piece, end_frame, end_message,
    };
    *opened = NULL;
    WebSocket *socket = calloc(1, sizeof *socket);
    if (!socket)
        return HTTP_NO_MEMORY;
    socket->max_body = request->settings->max_body;

    HttpResult result = handshake_perform(client, request, terms, &socket->channel, &socket->protocol);
    if (result == HTTP_OK && wslay_event_context_client_init(&socket->frames, &callbacks, socket) != 0) {
        socket->frames = NULL;
        result = HTTP_NO_MEMORY;
    }
    if (result != HTTP_OK) {
        websocket_destroy(socket);
        return result;
    }
    wslay_event_config_set_no_buffering(socket->frames, 1);
    wslay_event_config_set_max_recv_msg_length(socket->frames, INT64_MAX);
    *opened = socket;
    return HTTP_OK;
}

void websocket_destroy(WebSocket *socket) {
    if (!socket)
        return;
    if (socket->frames)
        give_up(socket, WEBSOCKET_BROKEN, WSLAY_CODE_GOING_AWAY);
    settle(socket);
    release_connection(socket);

    for (size_t index = socket->backlog_start; index < socket->backlog.count; index++)
        buffer_free(&socket->backlog.items[index].bytes);
    LIST_FREE(&socket->backlog);
    buffer_free(&socket->protocol);
    buffer_free(&socket->control);
    buffer_free(&socket->reason);
    free(socket);
}

Text websocket_protocol(const WebSocket *socket) {
    return buffer_text(&socket->protocol);
}

WebSocketEnd websocket_end(const WebSocket *socket) {
    return (WebSocketEnd){socket->state, socket->code, buffer_text(&socket->reason)};
}

size_t websocket_size(const WebSocket *socket) {
    size_t size = sizeof *socket + socket->partial.bytes.length + socket->backlog_size;
    return socket->frames ? size + CONNECTION_SIZE : size;
}

// Whether wslay took the frame.
static bool was_queued(WebSocket *socket, int result) {
    if (result == WSLAY_ERR_NOMEM)
        give_up(socket, WEBSOCKET_NO_MEMORY, WSLAY_CODE_INTERNAL_SERVER_ERROR);
    return result == 0;
}

bool websocket_send(WebSocket *socket, Text bytes, bool is_text, WebSocketWait *wait) {
    if (socket->state != WEBSOCKET_OPEN || socket->cannot_write)
        return false;
    struct wslay_event_msg message = {is_text ? WSLAY_TEXT_FRAME : WSLAY_BINARY_FRAME,
                                      (const uint8_t *)bytes.bytes, bytes.length};
    return was_queued(socket, wslay_event_queue_msg(socket->frames, &message)) && flush(socket, wait);
}

bool websocket_send_close(WebSocket *socket, int code, Text reason, WebSocketWait *wait) {
    if (socket->state != WEBSOCKET_OPEN || socket->cannot_write)
        return false;
    int result =
        wslay_event_queue_close(socket->frames, (uint16_t)code, (const uint8_t *)reason.bytes, reason.length);
    return was_queued(socket, result) && flush(socket, wait);
}

// Once the time is up, it still reads one piece, so that a wait of no time finds what is there.
static bool is_worth_a_turn(WebSocket *socket, WebSocketWait *wait) {
    StopReason stop = deadline_check(&wait->until);
    if (stop != STOP_TIMED_OUT)
        return stop == STOP_NONE;
    if (channel_unread(&socket->channel).length > 0)
        return may_read(socket);
    bool may_look = !wait->has_looked_again;
    wait->has_looked_again = true;
    return may_look;
}

bool websocket_receive(WebSocket *socket, WebSocketWait *wait, WebSocketMessage *message) {
    while (socket->backlog.count == 0 && socket->state == WEBSOCKET_OPEN && is_worth_a_turn(socket, wait))
        take_turn(socket, wait);
    settle(socket);
    if (socket->backlog.count == 0)
        return false;

    *message = socket->backlog.items[socket->backlog_start++];
    socket->backlog_size -= sizeof *message + message->bytes.capacity;
    if (socket->backlog_start == socket->backlog.count)
        socket->backlog_start = socket->backlog.count = 0;
    return true;
}
