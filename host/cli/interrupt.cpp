#include "host/cli/interrupt.hpp"

#include <chrono>
#include <csignal>
#include <string_view>

#include <unistd.h>

namespace hilt::cli {
namespace {

using Clock = std::chrono::steady_clock;

// A signal handler can reach nothing but globals.
std::atomic<bool> interrupted = false;
std::atomic<Clock::time_point> first_signal;

void on_signal(int number) {
    Clock::time_point first;
    if (first_signal.compare_exchange_strong(first, Clock::now())) {
        interrupted = true;
        constexpr std::string_view message =
            "\nhilt: stopping the search to run and write what it found; interrupt again to quit\n";
        [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
    } else if (Clock::now() - first > std::chrono::milliseconds(50)) {
        // timeout(1) signals hilt and then its group; two signals so close together are one request.
        std::signal(number, SIG_DFL);
        std::raise(number);
    }
}

}  // namespace

const std::atomic<bool>& catch_interrupt() {
    struct sigaction action{};
    action.sa_handler = on_signal;
    action.sa_flags = SA_RESTART;
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    return interrupted;
}

}  // namespace hilt::cli
