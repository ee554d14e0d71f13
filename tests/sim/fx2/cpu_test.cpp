#include "sim/virtual_board/fx2/cpu.hpp"

#include <map>
#include <random>
#include <set>
#include <sstream>

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hil/core/process.hpp"
#include "hil/link/byte_link.hpp"
#include "sim/virtual_board/fx2/firmware_fault.hpp"

namespace hilt::emulator::fx2 {
namespace {

/// The registers that the core has in common with a plain 8052: SP, DPL, DPH, PSW, ACC and B.
constexpr std::array<std::uint8_t, 6> common_sfrs{0x81, 0x82, 0x83, 0xd0, 0xe0, 0xf0};

struct Machine final : CpuBus {
    std::uint8_t read_sfr(std::uint8_t address, bool latch) override {
        if (address != 0x80) throw FirmwareFault("no such register");
        return latch ? port_latch : port_pins;
    }
    void write_sfr(std::uint8_t address, std::uint8_t value) override {
        if (address != 0x80) throw FirmwareFault("no such register");
        port_latch = value;
    }
    std::uint8_t read_data(std::uint16_t address) override { return data[address]; }
    void write_data(std::uint16_t address, std::uint8_t value) override { data[address] = value; }

    /// Runs straight code to its end, and returns its cycles.
    int run(const Bytes& program) {
        std::ranges::copy(program, code.begin());
        int cycles = 0;
        for (cpu.state.pc = 0; cpu.state.pc < program.size();) cycles += cpu.step();
        return cycles;
    }

    Bytes code = Bytes(0x10000);
    Bytes data = Bytes(0x10000);
    std::uint8_t port_latch = 0;
    std::uint8_t port_pins = 0;
    Cpu cpu{code, *this};
};

/// A random program, made as it runs: each instruction is put where the last one led. It is written down as commands
/// for s51, with what s51 should then show.
class Trial {
public:
    explicit Trial(unsigned seed) : random_(seed) {
        script = "set error stack off\nfill rom 0 0xffff 0\nfill xram 0 0xffff 0\n";
        for (std::uint8_t& byte : machine.cpu.state.ram) byte = pick();
        set("iram", 0, machine.cpu.state.ram);
        // An 8052 has port 2 in the place of MPAGE.
        machine.cpu.state.mpage = pick();
        set("sfr", 0xa0, std::array{machine.cpu.state.mpage});
    }

    void add(std::uint8_t opcode) {
        CpuState& state = machine.cpu.state;
        const std::array instruction{opcode, operand(opcode, 1), operand(opcode, 2)};
        if (opcode == 0x83 || opcode == 0x93) {
            const int address = (opcode == 0x83 ? state.pc + 1 : state.dptr[0]) + state.a;
            // s51 does not wrap this address.
            if (address > 0xffff) return;
            put_code(address, pick());
        }
        for (std::size_t i = 0; i < instruction.size(); ++i) put_code(state.pc + i, instruction[i]);
        if (opcode == 0xe0 || opcode == 0xe2 || opcode == 0xe3) {
            const int address =
                opcode == 0xe0 ? state.dptr[0] : state.mpage << 8 | state.ram[(state.psw & 0x18) | (opcode & 1)];
            machine.data[address] = pick();
            set("xram", address, std::array{machine.data[address]});
        }
        const std::string name = fmt::format("{:02x} at {:04x}", fmt::join(instruction, " "), state.pc);
        machine.cpu.step();
        executed.insert(opcode);
        // s51 misses a change of bank by a write to one bit, and lets a write to PSW change the parity. Writing PSW and
        // then A again mends both.
        script += "step\nexpression sfr[0xd0]=sfr[0xd0]\nexpression sfr[0xe0]=sfr[0xe0]\n";
        script += "dump /i iram 0 0xff\ndump /i sfr 0x80 0xff\n";
        Bytes bytes(state.ram.begin(), state.ram.end());
        for (const std::uint8_t address : common_sfrs) bytes.push_back(machine.cpu.read(address));
        steps.push_back({name, state.pc, bytes});
    }

    struct Step {
        std::string name;
        unsigned pc = 0;
        Bytes bytes;  ///< The RAM, then the common registers.
    };

    Machine machine;
    std::string script;
    std::vector<Step> steps;
    std::set<std::uint8_t> executed;

private:
    /// Often one where flags change.
    std::uint8_t pick() {
        constexpr std::array<std::uint8_t, 12> edges{0, 1, 0x09, 0x0a, 0x0f, 0x10, 0x7f, 0x80, 0x99, 0x9a, 0xfa, 0xff};
        return random_() % 2 == 0 ? edges[random_() % edges.size()] : random_();
    }

    // An address must not be that of an 8052's timers or ports.
    std::uint8_t operand(std::uint8_t opcode, int place) {
        static const std::set<int> on_bits{0x10, 0x20, 0x30, 0x72, 0x82, 0x92, 0xa0, 0xa2, 0xb0, 0xb2, 0xc2, 0xd2};
        static const std::set<int> on_bytes{0x42, 0x43, 0x52, 0x53, 0x62, 0x63, 0xc0, 0xd0};
        const bool moves = (opcode >> 4 == 0x8 || opcode >> 4 == 0xa) && (opcode & 0x0f) >= 5;
        if (place == 1 && on_bits.contains(opcode)) {
            return random_() % 2 == 0 ? random_() % 0x80 : common_sfrs[3 + random_() % 3] + random_() % 8;
        }
        if (place == 1 ? (opcode & 0x0f) == 5 || moves || on_bytes.contains(opcode) : opcode == 0x85) {
            return random_() % 2 == 0 ? random_() % 0x80 : common_sfrs[random_() % common_sfrs.size()];
        }
        return pick();
    }

    void put_code(std::uint16_t address, std::uint8_t byte) {
        machine.code[address] = byte;
        set("rom", address, std::array{byte});
    }

    void set(const char* memory, unsigned address, std::span<const std::uint8_t> bytes) {
        script += fmt::format("set memory {} {:#x} {:#x}\n", memory, address, fmt::join(bytes, " "));
    }

    std::mt19937 random_;
};

/// What s51 shows: where each step stopped, and the bytes of each dump.
struct Transcript {
    std::vector<unsigned> stops;
    std::vector<Bytes> dumps;
};

Transcript run_s51(const std::string& script) {
    const ScratchFolder folder;
    write_file(folder.path() / "script", script + "quit\n");
    const ProcessResult result =
        run_process({.arguments = {"s51", "-t", "C52", "-b", "-q", "-C", "script"}, .folder = folder.path()});
    REQUIRE(result.ok());
    Transcript transcript;
    Bytes dump;
    std::istringstream lines(result.output);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("Stop at ")) transcript.stops.push_back(std::stoul(line.substr(8), nullptr, 16));
        if (line.starts_with(":00000001")) transcript.dumps.push_back(std::exchange(dump, {}));
        if (!line.starts_with(':')) continue;
        for (std::size_t at = 9; at + 4 <= line.size(); at += 2)
            dump.push_back(std::stoul(line.substr(at, 2), nullptr, 16));
    }
    return transcript;
}

}  // namespace

TEST_CASE("random programs of every opcode leave the core as they leave s51, after each instruction", "[slow]") {
    for (unsigned seed = 0; seed < 2; ++seed) {
        Trial trial(seed);
        Bytes opcodes;
        for (int opcode = 0; opcode < 256; ++opcode) {
            // Those whose flags depend on most get more turns.
            const bool is_intricate =
                opcode == 0xd4 || opcode == 0x84 || opcode == 0xa4 || opcode == 0x34 || opcode == 0x94;
            if (opcode != 0xa5) opcodes.insert(opcodes.end(), is_intricate ? 200 : 12, opcode);
        }
        std::ranges::shuffle(opcodes, std::mt19937(seed));
        for (const std::uint8_t opcode : opcodes) trial.add(opcode);
        CHECK(trial.executed.size() == 255);

        const Transcript transcript = run_s51(trial.script + "dump /i xram 0 0xffff\n");
        REQUIRE(transcript.stops.size() == trial.steps.size());
        REQUIRE(transcript.dumps.size() == 2 * trial.steps.size() + 1);
        for (std::size_t i = 0; i < trial.steps.size(); ++i) {
            Bytes theirs = transcript.dumps[2 * i];
            for (const std::uint8_t address : common_sfrs)
                theirs.push_back(transcript.dumps[2 * i + 1].at(address - 0x80));
            const Trial::Step& ours = trial.steps[i];
            CAPTURE(seed, i, ours.name);
            REQUIRE(ours.pc == transcript.stops[i]);
            if (ours.bytes == theirs) continue;
            const std::size_t place = std::ranges::mismatch(theirs, ours.bytes).in1 - theirs.begin();
            FAIL(fmt::format("byte {:#x} is {:#04x}, and {:#04x} in s51", place, ours.bytes.at(place),
                             theirs.at(place)));
        }
        const bool same_data = transcript.dumps.back() == trial.machine.data;
        CHECK(same_data);
    }
}

TEST_CASE("DPS chooses the data pointer, and MPAGE the page") {
    Machine machine;
    machine.run({0x90, 0x12, 0x34,  // MOV DPTR, #0x1234
                 0x05, 0x86,        // INC DPS
                 0x90, 0x56, 0xff,  // MOV DPTR, #0x56ff
                 0xa3,              // INC DPTR
                 0xe5, 0x85,        // MOV A, DPH1
                 0xf0,              // MOVX @DPTR, A
                 0x05, 0x86,        // INC DPS
                 0x04,              // INC A
                 0xf0,              // MOVX @DPTR, A
                 0x75, 0x92, 0xe1,  // MOV MPAGE, #0xe1
                 0x79, 0x07,        // MOV R1, #7
                 0xf3});            // MOVX @R1, A
    CHECK(machine.data[0x5700] == 0x57);
    CHECK(machine.data[0x1234] == 0x58);
    CHECK(machine.data[0xe107] == 0x58);
}

TEST_CASE("an instruction that changes a port reads its latch, and others its pins") {
    Machine machine;
    machine.port_pins = 0xf0;
    // SETB P0.0; ORL P0, #2; INC P0; CPL P0.7; MOV A, P0
    machine.run({0xd2, 0x80, 0x43, 0x80, 0x02, 0x05, 0x80, 0xb2, 0x87, 0xe5, 0x80});
    CHECK(machine.port_latch == 0x84);
    CHECK(machine.cpu.state.a == 0xf0);
}

TEST_CASE("instructions take the FX2's cycles") {
    const std::map<Bytes, int> cycles{
        {{0x00}, 1},        // NOP
        {{0x74, 1}, 2},     // MOV A, #data
        {{0x85, 1, 2}, 3},  // MOV direct, direct
        {{0x01, 2}, 3},     // AJMP
        {{0x11, 2}, 3},     // ACALL
        {{0x12, 0, 3}, 4},  // LCALL
        {{0xd8, 0}, 3},     // DJNZ Rn
        {{0xd5, 0, 0}, 4},  // DJNZ direct
        {{0x20, 0, 0}, 4},  // JB
        {{0x83}, 3},        // MOVC
        {{0xa3}, 3},        // INC DPTR
        {{0xe0}, 2},        // MOVX
        {{0xa4}, 5},        // MUL
    };
    for (const auto& [program, count] : cycles) CHECK(Machine().run(program) == count);
    CHECK_THROWS_AS(Machine().run({0xa5}), FirmwareFault);
}

}  // namespace hilt::emulator::fx2
