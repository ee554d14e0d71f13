// Plugs a virtual board into the usb-redir device of a QEMU that listens on a Unix socket, until either of them ends.

#include <cerrno>
#include <cstdio>
#include <system_error>

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "hil/core/error.hpp"
#include "sim/virtual_board/assembly/assembly.hpp"
#include "sim/virtual_board/usbredir/redirection.hpp"

namespace hilt::emulator {
namespace {

int connect_to(const std::string& path) {
    sockaddr_un address{.sun_family = AF_UNIX};
    if (path.size() >= sizeof address.sun_path) {
        throw input_error("too-long"_name, {path}, "the path is too long for a socket",
                          "give it from the current folder");
    }
    path.copy(address.sun_path, path.size());
    const int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (descriptor < 0 || connect(descriptor, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        throw input_error("cannot-connect"_name, {path},
                          "cannot connect to this socket: " + std::generic_category().message(errno),
                          "start QEMU first, with -chardev socket,server=on");
    }
    return descriptor;
}

void serve(const std::vector<std::string>& arguments) {
    if (arguments.size() < 3) {
        throw input_error("bad-usage"_name, {}, "usage: usbredir_board SOCKET BOARD SEED [FAULT...]",
                          "run scripts/test-kernel");
    }
    VirtualBoard board(board_options({arguments.begin() + 1, arguments.end()}));
    serve_usbredir(board, connect_to(arguments.front()));
}

}  // namespace
}  // namespace hilt::emulator

int main(int argc, char** argv) {
    try {
        hilt::emulator::serve({argv + 1, argv + argc});
        return 0;
    } catch (const hilt::Error& error) {
        fmt::println(stderr, "{}", error.what());
        return static_cast<int>(error.status());
    } catch (const std::exception& error) {
        fmt::println(stderr, "usbredir_board: error: {}", error.what());
        return static_cast<int>(hilt::ExitStatus::tool_failed);
    }
}
