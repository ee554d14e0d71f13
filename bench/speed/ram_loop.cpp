// The baseline: a Verilator loop as one writes it by hand. It prints how many steps it has run.
//
// usage: ram_loop FILE           runs the rows of the file
//        ram_loop FILE LENGTH    runs what `hilt classes` does, with the rows after the first as the classes
//
// The file has a header, and then the columns rst, r, w, e, addr, value and dflt, in decimal.

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

#include "Vram.h"
#include "ram.hpp"

namespace {

struct Inputs {
    std::uint8_t rst, r, w, e, addr, value, dflt;
};

struct Loop {
    Vram top;
    Ram model;
    std::uint64_t steps = 0;

    void step(const Inputs& in) {
        top.rst = in.rst;
        top.r = in.r;
        top.w = in.w;
        top.e = in.e;
        top.addr = in.addr;
        top.value = in.value;
        top.dflt = in.dflt;
        top.clk = 0;
        top.eval();
        if (top.q != model.step(in)) {
            std::fprintf(stderr, "mismatch in step %lu\n", steps);
            std::exit(1);
        }
        top.clk = 1;
        top.eval();
        ++steps;
    }

    void run_sequences(const Inputs& reset, const std::vector<Inputs>& classes, std::size_t length) {
        std::vector<std::size_t> digits(length);
        for (std::size_t carry = 0; carry < length;) {
            step(reset);
            for (const std::size_t digit : digits) step(classes[digit]);
            step(classes[digits.back()]);
            for (carry = 0; carry < length && ++digits[length - 1 - carry] == classes.size(); ++carry)
                digits[length - 1 - carry] = 0;
        }
    }
};

Inputs parse(const std::string& line) {
    Inputs in{};
    const char* next = line.data();
    for (std::uint8_t* cell : {&in.rst, &in.r, &in.w, &in.e, &in.addr, &in.value, &in.dflt})
        next = std::from_chars(next, line.data() + line.size(), *cell).ptr + 1;
    return in;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc < 2) return 2;
    Loop loop;
    std::ifstream file(argv[1]);
    std::string line;
    std::getline(file, line);
    if (argc == 2) {
        while (std::getline(file, line)) loop.step(parse(line));
    } else {
        std::vector<Inputs> rows;
        while (std::getline(file, line)) rows.push_back(parse(line));
        loop.run_sequences(rows.front(), {rows.begin() + 1, rows.end()}, std::stoul(argv[2]));
    }
    std::printf("%lu\n", loop.steps);
}
