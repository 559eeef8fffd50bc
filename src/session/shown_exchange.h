// Turning a logged exchange into what reports hold of it.
#pragma once

#include "outcome/exchange.h"
#include "session/showing.h"

ShownExchange show_exchange(Showing *showing, const Exchange *exchange);
