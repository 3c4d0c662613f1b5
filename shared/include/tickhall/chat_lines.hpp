// Chat as a client or a test sees it: it sends Say, and listens for ChatLine and TeamChatLine.
#pragma once

#include <tickhall/detail/chat.hpp>
