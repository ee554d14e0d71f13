#include "host/app/cli/interrupt.hpp"

#include <atomic>
#include <chrono>
#include <csignal>
#include <string_view>

#include <unistd.h>

namespace hilt::cli {
namespace {

using SignalClock = std::chrono::steady_clock;

// A signal handler can reach nothing but globals.
std::atomic<bool> interrupted = false;
std::atomic<SignalClock::time_point> first_signal;
std::atomic<const char*> announced;

void on_signal(int number) {
    SignalClock::time_point first;
    if (first_signal.compare_exchange_strong(first, SignalClock::now())) {
        interrupted = true;
        for (const std::string_view part : {"\nhilt: ", announced.load(), "; interrupt again to quit\n"}) {
            [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, part.data(), part.size());
        }
    } else if (SignalClock::now() - first > std::chrono::milliseconds(50)) {
        // timeout(1) signals hilt and then its group; two signals so close together are one request.
        std::signal(number, SIG_DFL);
        std::raise(number);
    }
}

void catch_signals(bool catches) {
    // After an interrupt the handler stays, for the sake of its echo.
    if (interrupted) return;
    struct sigaction handling{};
    handling.sa_handler = catches ? on_signal : SIG_DFL;
    handling.sa_flags = SA_RESTART;
    sigaction(SIGINT, &handling, nullptr);
    sigaction(SIGTERM, &handling, nullptr);
}

}  // namespace

SearchLimits with_interrupt(SearchLimits limits, const char* action) {
    announced = action;
    limits.interrupt = &interrupted;
    limits.heeds_interrupt = catch_signals;
    return limits;
}

}  // namespace hilt::cli
