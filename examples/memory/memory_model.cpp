// The memory as a stateful model: it keeps what is stored, and carries out each step as the requirements word it.

#include <array>
#include <cstdint>
#include <optional>

#include "hilt_model.hpp"

class Memory {
public:
    void step(const hilt::Inputs& in, hilt::Outputs& out) {
        out.data = 0;
        out.error = !carry_out(in, out);
        if (in.rst) cells_ = {};
    }

private:
    static constexpr std::uint64_t read = 1;
    static constexpr std::uint64_t write = 2;
    static constexpr std::uint64_t erase = 4;
    static constexpr std::uint64_t invalid = 8;

    /// Reads, erases and writes, in that order. False at the first that fails.
    bool carry_out(const hilt::Inputs& in, hilt::Outputs& out) {
        if ((in.mode & invalid) != 0) return false;
        if ((in.mode & read) != 0) {
            if (in.address >= cells_.size()) return false;
            out.data = cells_[in.address].value_or(in.fallback);
        }
        if ((in.mode & erase) != 0) cells_ = {};
        if ((in.mode & write) != 0) {
            if (in.address >= cells_.size()) return false;
            cells_[in.address] = in.value;
        }
        return true;
    }

    std::array<std::optional<std::uint64_t>, 4> cells_;
};

HILT_MODEL(Memory);
