#include "host/app/project/command_table.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/format.h>

#include "hil/core/error.hpp"
#include "host/model/text/names.hpp"

namespace hilt::cli {
namespace {

constexpr auto commands = std::to_array<CommandInfo>({
    {Verb::mcdc, "mcdc", "[DESIGN...] [OPTION...]", "generate MC/DC tests, run them and report",
     "Generates tests for every condition and branch, proves what cannot be covered, runs the\n"
     "tests and checks the outputs against the model. Ctrl-C ends the search and keeps what it found.",
     "hilt mcdc uart.v --model uart_model.cpp --fail-under 100"},
    {Verb::run, "run", "[DESIGN...] --vectors FILE [OPTION...]", "run your tests and measure their coverage",
     "Runs the tests in a vector file, checks the outputs against its expected values and the\n"
     "model, and measures coverage.",
     "hilt run uart.v --vectors tests.csv"},
    {Verb::measure, "measure", "[DESIGN...] --vcd FILE | --testbench FILE [OPTION...]",
     "measure the coverage of a testbench",
     "Replays the ports' activity in a waveform from any simulator, or in a run of your testbench,\n"
     "and measures coverage. A test is unchecked until a model, its log or a JUnit file judges it.",
     "hilt measure uart.v --vcd smoke.vcd --scope tb.dut"},
    {Verb::classes, "classes", "[DESIGN...] [OPTION...]", "run sequences of equivalence classes of the inputs",
     "Divides the inputs into classes by propositions, or by the design's own conditions. Applies\n"
     "each class in each state, runs sequences of classes, and checks the outputs against the model.",
     "hilt classes fifo.sv --proposition 'push: push' --state 'empty: level == 0' --length 3"},
    {Verb::relations, "relations", "FILE.mrdsl [DESIGN...] [OPTION...]", "check metamorphic relations",
     "Makes source cases, derives follow-ups from each relation's precondition, runs both on the\n"
     "target, and checks that their results relate as the file says. It needs no model.",
     "hilt relations even.mrdsl --regex '(0|1)*0'"},
    {Verb::conform, "conform", "SPECIFICATION [DESIGN...] [OPTION...]", "test a design against an automaton",
     "Runs the Wp method's suite for an automaton on the design. It finds every fault of a design\n"
     "that has at most --extra-states more states.",
     "hilt conform protocol.dot client.sv --extra-states 1"},
    {Verb::explain, "explain", "[DESIGN...] --vectors FILE [OPTION...]", "show what a test really tested",
     "Shows a test with every input bit left free that its checked outputs do not depend on. With\n"
     "--influence, shows which conditions, branches and assignments reached a checked output.",
     "hilt explain uart.v --vectors hilt-out/vectors.csv --test t0 --step 12 --port tx"},
    {Verb::mutate, "mutate", "[DESIGN...] [OPTION...]", "score tests against faults planted in decisions",
     "Plants faults in the design's decisions, and counts those that the tests' checked outputs\n"
     "show. Without --vectors, it scores the suite that 'hilt mcdc' would generate.",
     "hilt mutate uart.v --vectors tests.csv --kill"},
    {Verb::merge, "merge", "DIR... [OPTION...]", "unite the results of several runs",
     "Unites runs or shards of one design, from any targets, and forms pairs across them.",
     "hilt merge measured on-board --waivers waivers.toml --out evidence"},
    {Verb::waive, "waive", "[DESIGN...] --waivers FILE [OPTION...]", "stamp waivers with the logic that they are about",
     "Gives each waiver that has no stamp a fingerprint of its decision's logic, in your own file.\n"
     "A waiver whose logic has changed is listed, and stays stale until --renew names its new stamp.",
     "hilt waive uart.v --waivers waivers.toml"},
    {Verb::check, "check", "[DIR]", "check a folder of results independently",
     "Verifies the hashes, rebuilds the design from the folder's own sources, simulates the vectors\n"
     "again, and re-checks every pair and proof that report.json claims.",
     "hilt check hilt-out", "  -q, --quiet                    show only what does not hold\n"},
    {Verb::assess, "assess", "[--out DIR]", "run known-answer cases on this installation",
     "Runs small designs whose right results are known, and compares what hilt reports with them.",
     "hilt assess --out assessment", "      --out DIR                  keep the cases and their results here\n"},
    {Verb::emit, "emit", "FILE [OPTION...]", "write a circuit or an automaton as Verilog",
     "Writes a diagram, an automaton or a regular expression as Verilog-2005, or draws an automaton.",
     "hilt emit --regex '(ab)*c' -o matcher.v"},
    {Verb::init, "init", "DESIGN... [OPTION...]", "write hilt.toml and the skeleton of a model",
     "Writes hilt.toml, with the files and options given and the inferred top, clock and resets,\n"
     "and TOP_model.cpp, a model to fill in. It overwrites neither.",
     "hilt init rtl/*.sv -I rtl/include"},
    {Verb::board_list, "board list", "[--udev]", "list the known boards, and those attached",
     "Lists the built-in boards, and the attached USB devices that could be each.", "hilt board list",
     "      --udev                     print the udev rule that lets users open them\n"},
    {Verb::board_build, "board build", "[DESIGN...] --board NAME [OPTION...]",
     "write a board's sources, constraints and bitstream",
     "Writes the design with hilt's harness around it, and a script for the board's toolchain, to\n"
     "OUT/board. For an iCE40 it also builds the bitstream. It needs no board.",
     "hilt board build uart.v --board ulx3s"},
    {Verb::board_program, "board program", "[DESIGN...] --board NAME [OPTION...]", "load a design into a board",
     "Builds the bitstream and programs the board, unless it holds this design already.",
     "hilt board program uart.v --board icebreaker"},
    {Verb::board_restore, "board restore", "[FILE] --board NAME [OPTION...]", "put back what a board's flash held",
     "Puts back what hilt saved before it overwrote the board's flash, and reads it back. With FILE,\n"
     "it saves what the flash holds and writes that file instead.",
     "hilt board restore --board icebreaker"},
    {Verb::board_selftest, "board selftest", "--board NAME [OPTION...]", "try a board with a built-in design",
     "Programs the board with a design whose responses are known, and checks a burst, held vectors,\n"
     "a restart and a long stream. It saves a flash before it overwrites it.",
     "hilt board selftest --board icebreaker"},
    {Verb::virtual_board, "virtual-board", "--board NAME [OPTION...] -- COMMAND...",
     "run a command with an emulated board",
     "Runs a command that finds an emulated board on its USB, and exits with that command's status.",
     "hilt virtual-board --board icebreaker -- hilt mcdc uart.v --target board --board icebreaker",
     "      --board NAME               an iCE40 board from 'hilt board list', or a .toml file\n"
     "      --bitstream-level          run the programmed bytes, decompiled by IceStorm, and not their sources\n"
     "      --fault KIND:VALUE         corrupt:RATE, drop:RATE, unplug:BYTES, stall:BYTES or flip-output:STEP\n"
     "      --seed N                   the seed of the faults (default: 1)\n"},
    {Verb::doctor, "doctor", "", "check the tools that hilt needs",
     "Starts each tool that hilt needs, compiles a small program and writes to the build cache.", "hilt doctor"},
});

}  // namespace

std::span<const CommandInfo> all_commands() {
    return commands;
}

const CommandInfo& find_command(std::string_view name) {
    const auto* found = std::ranges::find(commands, name, &CommandInfo::name);
    if (found != commands.end()) return *found;
    if (name == "board") {
        throw input_error("no-command"_name, {}, "'hilt board' needs to be told what to do",
                          "add list, build, program, restore or selftest");
    }
    std::vector<std::string> names{"help", "--help", "--version"};
    for (const CommandInfo& command : commands) names.emplace_back(command.name);
    const bool is_operand = name.starts_with('-') || name.find('.') != std::string_view::npos;
    throw input_error("no-command"_name, {}, fmt::format("there is no command {}", excerpt(name)),
                      did_you_mean(name, names,
                                   is_operand ? "the command comes first, as in 'hilt mcdc top.sv'"
                                              : "run 'hilt --help' to see the commands"));
}

std::string_view format_as(Verb verb) {
    return std::ranges::find(commands, verb, &CommandInfo::verb)->name;
}

}  // namespace hilt::cli
