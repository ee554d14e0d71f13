#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hil/bitstream/flash_backup.hpp"
#include "hil/board/selftest.hpp"
#include "host/app/cli/commands.hpp"
#include "host/app/cli/progress.hpp"
#include "host/evidence/bundle/replacement.hpp"
#include "host/evidence/views/board_notes.hpp"
#include "host/frontend/load.hpp"
#include "host/model/text/console.hpp"
#include "host/model/text/names.hpp"
#include "host/model/text/terminal.hpp"
#include "host/run/targets/board_image.hpp"

namespace hilt::cli {
namespace {

void print_field(std::string_view label, const std::string& text) {
    fmt::print("{:<12}{}\n", label, printable(text));
}

void print_image(const BoardImage& image) {
    const ImagePlan& plan = image.plan;
    print_field("image", fmt::format("{:016x}: {} at {} on {}", plan.id, plan.top, frequency_text(plan.frequency),
                                     plan.board.title));
    if (!image.built) return;
    const Image& built = *image.built;
    print_warnings(built.warnings);
    print_field("size", fmt::format("{} of {} logic cells, {} of {} block RAMs", built.logic_cells,
                                    built.logic_cells_available, built.block_rams, built.block_rams_available));
    const std::string bus = built.bus_fmax > 0 ? fmt::format(", its bus at {}", frequency_text(built.bus_fmax)) : "";
    print_field("timing", fmt::format("met: the link could run at {}{}, the design at {}",
                                      frequency_text(built.link_fmax), bus, frequency_text(built.design_fmax)));
    if (plan.clock_count > 1 && built.hold_slack)
        print_field("hold", fmt::format("met between its {} clocks, with {:.2f} ns to spare", plan.clock_count,
                                        *built.hold_slack));
    if (built.bus_fmax > 0)
        print_field("pins",
                    "times between the FPGA and the USB chip are not part of that; see docs/boards/board-files.md");
}

std::string name_of(const UsbDevice& device) {
    return (device.is_virtual ? "virtual " : "") + selector_of(device);
}

}  // namespace

ExitStatus board_list_command(const std::vector<std::string>& words) {
    if (words == std::vector<std::string>{"--udev"}) {
        fmt::print("{}", udev_rule());
        return ExitStatus::passed;
    }
    if (!words.empty())
        throw input_error("bad-usage"_name, {}, "'hilt board list' takes only --udev",
                          fmt::format("leave out {}", excerpt(words.back())));
    constexpr std::string_view layout = "{:<15}{:<16}{:<11}{:<11}{}\n";
    fmt::print(layout, "board", "FPGA", "USB", "bitstream", "attached");
    std::map<std::string, UsbDevice> others;
    std::set<std::string> identified;
    for (const Board& board : built_in_boards()) {
        std::vector<std::string> attached;
        for (const UsbDevice& device : find_devices(board.usb)) {
            others.emplace(device.port, device);
            if (!is_identified(device, board)) continue;
            identified.insert(device.port);
            attached.push_back(printable(name_of(device)));
        }
        fmt::print(layout, board.name, fmt::format("{} {}", to_text(board.fpga.family), board.fpga.device),
                   fmt::format("{:04x}:{:04x}", board.usb.vendor, board.usb.product),
                   board.is_ice40() ? "built" : "exported",
                   attached.empty() ? "-" : fmt::format("{}", fmt::join(attached, ", ")));
    }
    fmt::print("\nBoards of one maker may have the same USB name, so name yours with --board.\n");
    for (const auto& [port, device] : others) {
        if (identified.contains(port)) continue;
        fmt::print("{} calls itself {:?}, which is none of these.\n", printable(name_of(device)), device.name);
    }
    return ExitStatus::passed;
}

ExitStatus board_build_command(const Project& project) {
    const Board board = load_board(project.board.name);
    const BoardImage image = with_progress(project.quiet, [&](const auto& progress) {
        progress("reading the design");
        BoardImage planned = plan_board_image(load_design(project.design), board, project.board);
        progress("building the bitstream");
        if (board.is_ice40()) planned.built = build_image(planned.plan);
        return planned;
    });
    const fs::path folder = project.out / "board";
    const Replacement replacement(folder);
    std::vector<std::string> names;
    for (const fs::path& file : export_image(image.plan, replacement.stage()))
        names.push_back(file.lexically_relative(replacement.stage()));
    const std::size_t files = names.size();
    if (image.built)
        write_file(replacement.stage() / names.emplace_back("hilt_top.bin"), read_file(image.built->bitstream));
    replacement.commit(names);
    print_image(image);
    print_field("sources", fmt::format("{} in {}", counted(files, "file"), folder.string()));
    if (image.built) {
        print_field("bitstream", (folder / "hilt_top.bin").string());
    } else {
        print_field("next", "run the script there with the board's toolchain, then give its result to --bitstream");
    }
    return ExitStatus::passed;
}

ExitStatus board_program_command(const Project& project) {
    const Board board = load_board(project.board.name);
    const UsbDevice device = choose_device(board, project.board.serial);
    BoardOptions options = project.board;
    options.no_program = false;
    const auto [image, programmed] = with_progress(project.quiet, [&](const auto& progress) {
        progress("reading the design");
        BoardImage planned = plan_board_image(load_design(project.design), board, options);
        progress("building the bitstream");
        planned.built = build_bitstream(planned.plan, options);
        return std::pair(planned, Connection(board_setup(device, planned, options, progress)).was_programmed());
    });
    print_image(image);
    print_field("board", fmt::format("{}: {}", name_of(device), programmed ? "programmed" : "already held this image"));
    return ExitStatus::passed;
}

ExitStatus board_restore_command(const Project& project) {
    const Board board = load_board(project.board.name);
    const UsbDevice device = choose_device(board, project.board.serial);
    const Restored restored = with_progress(project.quiet, [&](const auto& progress) {
        progress("restoring the flash");
        return restore_flash(board, device, project.board.bitstream, announce_on_console);
    });
    print_field("flash", restored.file.string());
    print_field("board", fmt::format("{}: {}", name_of(device),
                                     restored.was_written ? "restored, and read back" : "already held this"));
    return ExitStatus::passed;
}

ExitStatus board_selftest_command(const Project& project) {
    const Board board = load_board(project.board.name);
    const UsbDevice device = choose_device(board, project.board.serial);
    BoardOptions options = project.board;
    options.no_program = false;
    BoardImage image{plan_image(board, selftest_design(), options.frequency)};
    if (!board.is_ice40() && options.bitstream.empty()) {
        const fs::path folder = project.out / "selftest";
        export_image(image.plan, folder);
        throw input_error("no-toolchain"_name, {}, fmt::format("hilt builds no bitstreams for {}", board.title),
                          fmt::format("run the script in '{}' with its toolchain, then give the result to --bitstream",
                                      folder.string()));
    }
    const SelftestResult result = with_progress(project.quiet, [&](const auto& progress) {
        progress("building the bitstream");
        image.built = build_bitstream(image.plan, options);
        return run_selftest(board_setup(device, image, options, progress));
    });
    print_image(image);
    print_field("board", fmt::format("{}, {}", name_of(device), counted(result.restarts, "restart")));
    print_field("burst", fmt::format("{} ran {}", counted(image.plan.burst_steps, "step"),
                                     result.burst_was_unbroken ? "unbroken" : "with a break"));
    print_field("link", fmt::format("{:.0f} steps a second by this computer's clock, {}",
                                    static_cast<double>(result.streamed_steps) / result.seconds,
                                    counted(result.link.damaged_frames, "damaged frame")));
    const bool passed = result.wrong_steps == 0 && result.burst_was_unbroken;
    fmt::print("\n{}: {} of {} had a wrong response\n", passed ? "PASSED" : "FAILED", result.wrong_steps,
               counted(result.steps, "step"));
    return passed ? ExitStatus::passed : ExitStatus::check_failed;
}

}  // namespace hilt::cli
