#include "host/app/cli/commands.hpp"

int main(int argc, char** argv) {
    return static_cast<int>(hilt::cli::run_command_line({argv + 1, argv + argc}));
}
