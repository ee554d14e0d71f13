#include "hil/bitstream/programmer.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include <fmt/format.h>

#include "hil/bitstream/toolchain.hpp"
#include "hil/core/error.hpp"
#include "hil/usb/fx2.hpp"

namespace hilt {
namespace {

constexpr Deadline::Seconds programming_limit(180);
constexpr Deadline::Seconds restart_limit(30);
/// An iCE40 reads its bitstream from the flash in well under this.
constexpr Deadline::Seconds configuration_time(0.5);

/// Whether the FPGA must come up once the loader is done with the flash.
enum class Afterwards : std::uint8_t { configured, anything };

/// openFPGALoader 0.10 exits with 0 after some failures, as when an iCE40 does not raise CDONE.
bool reports_failure(std::string_view output) {
    constexpr std::array<std::string_view, 6> signs{"FAIL", "Fail", "failed", "fail to", "Error", "unable to"};
    return std::ranges::any_of(signs, [&](std::string_view sign) { return output.find(sign) != std::string::npos; });
}

std::string hint_for(const Board& board, const ProcessResult& result) {
    const auto says = [&](std::string_view text) { return result.output.find(text) != std::string::npos; };
    if (result.expired) return "unplug the board, plug it in again, and try once more";
    if (says("unable to open")) {
        return "close other programs that use the board, and install hilt's udev rule if you have not";
    }
    return fmt::format("check that the bitstream is for the {} and that the board's jumpers select {} programming",
                       board.fpga.device, board.programs_sram ? "SRAM" : "flash");
}

/// After its work on an iCE40's flash the loader waits 12 s for CDONE, in vain if the flash holds no bitstream. This
/// ends that wait early, and leaves its outcome out of the result.
ProcessResult run_until_released(const Command& command, const Deadline& deadline) {
    constexpr std::string_view waiting = "Wait for CDONE";
    Process loader(command);
    const auto is_waiting = [&] { return loader.output().find(waiting) != std::string::npos; };
    while (!loader.wait(deadline.within(Deadline::Seconds(0.05))) && !deadline.expired() && !is_waiting()) continue;
    loader.wait(deadline.within(configuration_time));
    ProcessResult result = loader.stop();
    if (const std::size_t at = result.output.find(waiting); at != std::string::npos)
        return {.exit_code = 0, .output = result.output.substr(0, at + waiting.size())};
    result.expired = deadline.expired();
    return result;
}

void run_loader(const Board& board, const UsbAddress& address, const std::vector<std::string>& operation,
                const ScratchFolder& folder, std::string_view verb, Deadline::Seconds usual_limit,
                Afterwards afterwards = Afterwards::configured) {
    const Deadline::Seconds limit = configuration_limit(address, usual_limit);
    std::vector<std::string> arguments = board.loader_arguments;
    // A separate programmer is another USB device, which only the board's own arguments can name.
    if (!board.loader_is_separate) {
        // With 0 for either number, openFPGALoader would take the first device that it finds.
        if (address.bus <= 0 || address.device <= 0) {
            throw tool_error("no-usb-address"_name,
                             fmt::format("cannot {} the {}: it has no USB address", verb, board.title),
                             "see which boards are attached with 'hilt board list'");
        }
        arguments.insert(arguments.end(), {"--busdev-num", fmt::format("{}:{}", address.bus, address.device)});
    }
    arguments.insert(arguments.end(), operation.begin(), operation.end());
    require_tool(Tool::loader);
    const Command command = tool_command(Tool::loader, arguments, folder.path());
    const ProcessResult result = board.is_ice40() && afterwards == Afterwards::anything
                                     ? run_until_released(command, Deadline(limit))
                                     : run_process(command, Deadline(limit));
    const bool configured = !board.is_ice40() || result.output.find("CDONE") != std::string::npos;
    if (result.ok() && configured && !reports_failure(result.output)) return;
    throw tool_error("loader-failed"_name,
                     fmt::format("openFPGALoader could not {} the {}{}", verb, board.title,
                                 result.expired ? fmt::format(" within {} s", limit.count()) : ""),
                     hint_for(board, result), last_lines(result.output));
}

void program_through_fx2(const Board& board, const UsbAddress& address, const fs::path& bitstream,
                         const std::string& bytes) {
    if (configure_through_fx2(address, Bytes(bytes.begin(), bytes.end()))) return;
    throw tool_error(
        "not-configured"_name,
        fmt::format("the {}'s FPGA did not accept '{}': CDONE stayed low", board.title, bitstream.string()),
        fmt::format("check that it is a whole bitstream for the {}, as icepack writes it", board.fpga.device));
}

}  // namespace

void program_board(const Board& board, const UsbAddress& address, const fs::path& bitstream) {
    const std::string bytes = read_file(bitstream);
    if (bytes.empty())
        throw input_error("empty-file"_name, {bitstream.string()}, "the bitstream is empty", "build it again");
    if (board.usb.kind == LinkKind::fx2) {
        program_through_fx2(board, address, bitstream, bytes);
        return;
    }
    // The loader prints the name, so the user's own could look like a failure. It needs the extension for the format.
    const ScratchFolder folder;
    const std::string name = "hilt" + (board.is_ice40() ? ".bin" : bitstream.extension().string());
    write_file(folder.path() / name, bytes);
    run_loader(board, address, {board.programs_sram ? "--write-sram" : "--write-flash", name}, folder, "program",
               programming_limit);
}

void restart_board(const Board& board, const UsbAddress& address, const fs::path& bitstream) {
    if (board.programs_sram) {
        program_board(board, address, bitstream);
        return;
    }
    // For an iCE40 the loader ignores --reset. To read the flash, though, it holds the FPGA in reset, and afterwards
    // it waits until the FPGA has configured itself.
    using Words = std::vector<std::string>;
    const Words operation = board.is_ice40() ? Words{"--dump-flash", "--file-size", "1", "byte.bin"} : Words{"--reset"};
    run_loader(board, address, operation, ScratchFolder(), "restart", restart_limit);
}

std::string read_flash(const Board& board, const UsbAddress& address, std::size_t size) {
    const ScratchFolder folder;
    const fs::path file = folder.path() / "flash.bin";
    run_loader(board, address, {"--dump-flash", "--file-size", std::to_string(size), file.filename()}, folder,
               "read the flash of", programming_limit, Afterwards::anything);
    if (std::error_code ignored; fs::file_size(file, ignored) != size) {
        throw tool_error("loader-failed"_name,
                         fmt::format("openFPGALoader did not give all of the {}'s flash", board.title),
                         "check the free space in the folder for temporary files");
    }
    return read_file(file);
}

void write_flash(const Board& board, const UsbAddress& address, std::string_view bytes) {
    const ScratchFolder folder;
    write_file(folder.path() / "flash.bin", bytes);
    run_loader(board, address, {"--write-flash", "flash.bin"}, folder, "write the flash of", programming_limit,
               Afterwards::anything);
}

}  // namespace hilt
