// What the pump should do, by requirements.csv.

#include <cstdint>

#include "hilt_model.hpp"

class Pump {
public:
    void step(const hilt::Inputs& in, hilt::Outputs& out) {
        const bool runs = delivered_ < ordered_ && in.door_closed_i;  // PUMP-1, PUMP-2
        out.motor_o = runs;
        out.alarm_o = alarm_;
        out.service_o = delivered_ >= 4'000'000'000;  // PUMP-5

        // The clock edge.
        if (runs) {
            ++delivered_;
        } else if (in.start_i && in.door_closed_i && !alarm_) {
            ordered_ = delivered_ + in.dose_i;
        }
        const bool trouble = runs && (in.air_i || in.blocked_i);  // PUMP-3
        if (trouble || in.stop_i) {                               // PUMP-4
            ordered_ = delivered_;
            alarm_ = trouble;
        }
        if (in.rst_i) *this = {};
    }

private:
    std::uint64_t ordered_ = 0;
    std::uint64_t delivered_ = 0;
    bool alarm_ = false;
};

HILT_MODEL(Pump);
