// Tells libcurl whom to trust and which certificate to show.
#pragma once

#include "http/transfer.h"

// For a hop whose host or proxy speaks TLS. A failure is kept in the transfer.
void tls_configure(Transfer *transfer);
// Gives the response the server's certificate in DER, or an empty one if the hop has no TLS. Call it while
// the transfer has its connection. A failure is kept in the response's arena.
void tls_note_peer(Transfer *transfer);
