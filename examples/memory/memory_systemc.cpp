// The memory as a SystemC module: one process answers within the step, and another takes the clock edge.

#include <map>

#include "hilt_systemc.hpp"

using namespace sc_core;
using sc_dt::sc_uint;

struct Memory : sc_module {
    sc_in<bool> clk{"clk"};
    sc_in<bool> rst{"rst"};
    sc_in<sc_uint<3>> address{"address"};
    sc_in<sc_uint<8>> value{"value"};
    sc_in<sc_uint<8>> fallback{"fallback"};
    sc_in<sc_uint<4>> mode{"mode"};
    sc_out<sc_uint<8>> data{"data"};
    sc_out<bool> error{"error"};

    SC_CTOR(Memory) {
        SC_METHOD(answer);
        sensitive << address << fallback << mode << changed_;

        SC_METHOD(update);
        sensitive << clk.pos();
        dont_initialize();
    }

private:
    enum Flag { read, write, erase, invalid };

    bool has(Flag flag) const { return mode.read()[flag]; }
    bool address_valid() const { return address.read() < 4; }

    void answer() {
        const bool fails = has(invalid) || (!address_valid() && (has(read) || has(write)));
        error = fails;
        if (fails || !has(read)) {
            data = 0;
        } else {
            const auto cell = cells_.find(address.read());
            data = cell == cells_.end() ? fallback.read() : cell->second;
        }
    }

    void update() {
        if (rst) {
            cells_.clear();
        } else if (!has(invalid) && (address_valid() || !has(read))) {
            if (has(erase)) cells_.clear();
            if (has(write) && address_valid()) cells_[address.read()] = value;
        }
        changed_.notify(SC_ZERO_TIME);
    }

    std::map<unsigned, sc_uint<8>> cells_;
    sc_event changed_;
};

HILT_SYSTEMC_MODEL(Memory);
